// The result's tabs. A panel is filled when it is first seen, and again for each new solution.
import { byId } from "./dom.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => byId(tab.getAttribute("aria-controls"));
const filled = new Set();
let fillers = {};
let solved = null;

export function selectTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
  fill();
}

async function fill() {
  const { id } = tabs.map(panelOf).find((panel) => !panel.hidden);
  if (!solved || filled.has(id)) return;
  filled.add(id);
  if ((await fillers[id](solved)) === false) filled.delete(id);
}

export function showSolved(now) {
  solved = now;
  filled.clear();
  fill();
}

// A filler gives false if it could not fill its panel.
export function setUpTabs(byPanel) {
  fillers = byPanel;
  for (const [at, tab] of tabs.entries()) {
    tab.addEventListener("click", () => selectTab(tab));
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      tabs.at(next).focus();
      selectTab(tabs.at(next));
    });
  }
  selectTab(tabs[0]);
}
