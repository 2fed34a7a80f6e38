// Any piece of the solution, as it looks and as LaTeX.
import { ask } from "./asking.js";
import { byId } from "./dom.js";
import { showPreview } from "./frames.js";

const list = byId("piece");
let asked;

async function showPiece() {
  byId("piece-source").value = "";
  const reply = await ask("piece", asked, list.value);
  if (!reply) return false;
  showPreview(reply.html);
  byId("piece-source").value = reply.latex;
}

export async function showPieces({ inputs }) {
  const reply = await ask("pieces", inputs);
  if (!reply) return false;
  const chosen = list.value in reply.pieces ? list.value : reply.first;
  list.replaceChildren(...Object.entries(reply.pieces).map(([name, summary]) => new Option(`${name}: ${summary}`, name)));
  [list.value, asked] = [chosen, inputs];
  return showPiece();
}

list.addEventListener("change", showPiece);
