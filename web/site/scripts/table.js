// The ways of giving a table: pasting it, opening a file, and editing its text or its cells.
import { showColumns } from "./columns.js";
import { byId, say } from "./dom.js";
import { setUpGrid, showGrid } from "./grid.js";
import { NO_TABLE, algorithm, fieldNamed, inputs, load, replaceTable, set } from "./inputs.js";
import { toBase64 } from "./link.js";
import { showFault } from "./messages.js";
import { call } from "./python.js";

const MOST_BYTES = 10e6;
const text = byId("text");
let separator = ",";
let hasCells = false;
let wantsText = false;
// The table that the cells on show stand for. Drawing them again would lose the student's place.
let drawn = null;

const identity = () => JSON.stringify([inputs.name, inputs.text, inputs.file, readingSettings().map(({ name }) => inputs.settings[name])]);
const readingSettings = () => algorithm().fields.filter((field) => field.is_of_file);

function editCells(lines) {
  const quoted = (cell) => (/[",;|]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  text.value = lines.map((cells) => `${cells.map(quoted).join(separator)}\n`).join("");
  Object.assign(inputs, NO_TABLE, { text: text.value });
  for (const { name } of readingSettings()) {
    set(name, "");
    byId(`setting-${name}`).value = "";
  }
  drawn = identity();
}

async function open(chosen, onReplace) {
  if (chosen.size > MOST_BYTES) {
    return showFault({ cause: "table", parts: [say("too_large", { name: chosen.name })] });
  }
  const table = { name: chosen.name, file: toBase64(await chosen.arrayBuffer()) };
  if (/\.toml$/i.test(chosen.name)) {
    const reply = await call("recipe", { algorithm: inputs.algorithm, ...table });
    if (!reply.inputs) return reply.fault && showFault({ ...reply.fault, cause: byId("table").hidden ? "" : "table" });
    load(reply.inputs);
  } else {
    replaceTable(table);
  }
  onReplace();
}

export function setUpTable(onReplace) {
  const take = (pasted, isTyped = false) => {
    wantsText = isTyped;
    replaceTable({ text: pasted });
    onReplace();
    if (isTyped) text.focus();
  };
  setUpGrid(editCells);
  byId("paste").addEventListener("input", ({ target, isComposing }) => {
    if (isComposing || !target.value) return;
    take(target.value, !target.value.trim().includes("\n"));
    target.value = "";
  });
  // Several lines are a new table, wherever they are pasted, but in a field that takes lines.
  addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text/plain");
    if (!pasted.trim().includes("\n") || byId("table").hidden || event.target.matches?.("textarea, .field input, #answers *")) return;
    event.preventDefault();
    byId("paste").focus();
    take(pasted);
  });
  text.addEventListener("input", () => {
    wantsText = true;
    Object.assign(inputs, NO_TABLE, { text: text.value });
  });
  byId("as-text").addEventListener("click", () => {
    wantsText = text.hidden;
    showTableView();
  });
  byId("clear").addEventListener("click", () => take(""));
  byId("open").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", async (event) => {
    event.stopPropagation();
    if (event.target.files.length) await open(event.target.files[0], onReplace);
    event.target.value = "";
  });
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files[0], onReplace);
  });
}

// Until Python has read a new table, its text stands in for its cells.
export function awaitTable() {
  if (identity() !== drawn) showTable({ text: inputs.text, headers: [], rows: null }, false);
}

export function showTable(read, isRead = true) {
  if (identity() !== drawn) {
    drawn = isRead ? identity() : null;
    if (text.value !== read.text) text.value = read.text;
    hasCells = Boolean(read.rows);
    separator = read.separator;
    if (hasCells) showGrid(read.headers.map((name) => (read.unnamed.includes(name) ? "" : name)), read.rows);
  }
  showColumns({ headers: read.headers });
  showTableView();
}

export function showTableView() {
  const standIn = algorithm().instead_of_table.find((name) => name in inputs.settings);
  const isEmpty = !(inputs.name || inputs.text.trim());
  byId("table").hidden = algorithm().table === "none";
  byId("roles").hidden = byId("table").hidden || isEmpty || Boolean(standIn);
  byId("stand-in").hidden = !standIn || isEmpty;
  byId("stand-in").textContent = standIn ? say("stand_in", { field: fieldNamed(standIn).label }) : "";
  text.hidden = !wantsText && (hasCells || !text.value);
  byId("cells").hidden = !hasCells || !text.hidden;
  byId("as-text").setAttribute("aria-pressed", !text.hidden);
}
