// The link, the downloads and the command, and the buttons that copy.
import { ask } from "./asking.js";
import { byId, element, say } from "./dom.js";
import { fromBase64, linkTo } from "./link.js";

const LONG_LINK = 8000;

async function download(inputs, name) {
  const reply = await ask("download", inputs, name);
  if (!reply) return;
  const href = URL.createObjectURL(new Blob([fromBase64(reply.content)]));
  element("a", { href, download: reply.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function showSharing({ inputs, downloads, command, files }) {
  const button = (name, label = name) => element("button", { type: "button", click: () => download(inputs, name) }, label);
  byId("downloads").replaceChildren(...Object.entries(downloads).map(([name, label]) => button(name, label)));
  byId("command").value = command;
  byId("command-files").hidden = !files.length;
  byId("command-files").lastElementChild.replaceChildren(...files.map((name) => button(name)));
  byId("link").value = await linkTo(inputs);
  byId("long-link").hidden = byId("link").value.length < LONG_LINK;
}

for (const button of document.querySelectorAll("[data-copies]")) {
  const [source, report] = [byId(button.dataset.copies), button.nextElementSibling];
  button.addEventListener("blur", () => (report.value = ""));
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.value);
      report.value = say("copied");
    } catch {
      // A site without https has no clipboard.
      source.focus();
      source.select();
      report.value = say("not_copied");
    }
  });
}
