// Tracer's pages, shown in frames that are sealed off from this site.
import { byId, element, say } from "./dom.js";

// All that gets out of the solution's frame is the name of its step, to come back to after an edit.
const TELLS_STEP = `<script>for (const type of ["click", "input", "keyup", "hashchange"])
  addEventListener(type, () => parent.postMessage(location.hash, "*"));</script>`;
let step = "";
let shown = null;

function frameIn(holder, page, attributes, hash = "") {
  URL.revokeObjectURL(holder.dataset.address);
  holder.dataset.address = URL.createObjectURL(new Blob([page], { type: "text/html;charset=utf-8" }));
  holder.replaceChildren(element("iframe", { ...attributes, src: holder.dataset.address + hash }));
}

export function showPage(page) {
  if (page === shown) return;
  shown = page;
  frameIn(byId("solution"), page + TELLS_STEP, { title: say("frame"), sandbox: "allow-scripts" }, step);
}

export function forgetStep() {
  step = "";
}

export function showPreview(html) {
  const head = `<!doctype html><html lang=en><meta name=color-scheme content="light dark">`;
  const title = element("title", {}, say("preview")).outerHTML;
  frameIn(byId("preview"), `${head}${title}<main style="margin: 1em">${html}</main>`, { title: say("preview"), sandbox: "allow-scripts" });
}

addEventListener("message", ({ source, data }) => {
  if (source === byId("solution").firstElementChild?.contentWindow && /^#\S*$/.test(data)) step = data;
});
