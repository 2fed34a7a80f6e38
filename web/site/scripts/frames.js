// Tracer's pages, shown in frames that are sealed off from this site.
import { byId, element, say } from "./dom.js";

// All that gets out of the solution's frame: its step and its switches, to restore after an edit.
let step = "";
let switches = [];
let shown = null;

const reporter = () => `<script>{
  const boxes = [...document.querySelectorAll("nav [role=switch]")];
  for (const at of ${JSON.stringify(switches)}) boxes[at]?.click();
  const report = () => parent.postMessage([location.hash, boxes.map((box) => box.checked)], "*");
  for (const type of ["click", "input", "keyup", "hashchange"]) addEventListener(type, report);
}</script>`;

function frameIn(holder, page, attributes, hash = "") {
  URL.revokeObjectURL(holder.dataset.address);
  holder.dataset.address = URL.createObjectURL(new Blob([page], { type: "text/html;charset=utf-8" }));
  holder.replaceChildren(element("iframe", { ...attributes, src: holder.dataset.address + hash }));
}

export function showPage(page) {
  if (page === shown) return;
  shown = page;
  frameIn(byId("solution"), page + reporter(), { title: say("frame"), sandbox: "allow-scripts" }, step);
}

export function forgetStep() {
  step = "";
}

export function showPreview(html) {
  const title = say("preview");
  // The frame scrolls as a whole, which a keyboard can do, and no box inside it does.
  const page = `<!doctype html><html lang=en><meta name=color-scheme content="light dark">
    ${element("title", {}, title).outerHTML}<style>html { background: Canvas } main * { overflow: visible !important }</style>
    <main style="margin: 1em" tabindex=0>${html}</main>`;
  frameIn(byId("preview"), page, { title, sandbox: "allow-scripts" });
}

addEventListener("message", ({ source, data }) => {
  if (source !== byId("solution").firstElementChild?.contentWindow) return;
  const [hash, areOn] = data;
  step = hash.startsWith("#") ? hash : "";
  switches = [...areOn.keys()].filter((at) => areOn[at]).map(Number);
});
