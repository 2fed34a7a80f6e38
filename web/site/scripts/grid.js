// The table's cells, to edit as in a spreadsheet. Line 0 is the header.
import { renameColumn } from "./columns.js";
import { byId, element, say } from "./dom.js";

const ROWS_AT_FIRST = 60;
const grid = byId("grid");
let lines = [[]];
let shownRows = ROWS_AT_FIRST;
let current = { line: 0, column: 0 };

const cellAt = ({ line, column }) => grid.rows[line]?.cells[column + 1]?.firstElementChild;
const placeOf = (input) => ({ line: input.closest("tr").rowIndex, column: input.parentElement.cellIndex - 1 });

export function showGrid(headers, rows) {
  lines = [headers, ...rows].map((cells) => [...cells]);
  shownRows = ROWS_AT_FIRST;
  current = { line: rows.length, column: headers.length - 1 };
  draw();
  makeCurrent({ line: 0, column: 0 }, false);
}

function draw() {
  const letters = lines[0].map((_, at) => Math.min(24, Math.max(3, ...lines.map((cells) => cells[at].length))));
  const [head, ...body] = lines.slice(0, shownRows + 1).map((cells, row) => {
    const boxes = cells.map((value, at) => {
      const label = row ? say("cell", { row, column: lines[0][at] }) : say("header", { number: at + 1 });
      const input = element("input", { value, size: 1, placeholder: " ", tabindex: -1, "aria-label": label, style: `--letters: ${letters[at]}` });
      return element(row ? "td" : "th", row ? {} : { scope: "col" }, input);
    });
    return element("tr", {}, element("th", { scope: row ? "row" : "col" }, row || "#"), ...boxes);
  });
  grid.replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
  byId("all-rows").hidden = lines.length <= shownRows + 1;
  byId("all-rows").textContent = say("all_rows", { count: lines.length - 1 });
}

// The grid is one stop for the Tab key. The buttons act on the cell that was last visited.
function makeCurrent(place, isVisited = true) {
  for (const input of grid.querySelectorAll("[tabindex='0']")) {
    input.tabIndex = -1;
    input.classList.remove("current");
  }
  cellAt(place).tabIndex = 0;
  cellAt(place).classList.toggle("current", isVisited);
  if (isVisited) current = place;
}

function moveByKey(event) {
  const { selectionStart, selectionEnd, value } = event.target;
  const isAllSelected = selectionEnd - selectionStart === value.length;
  const [down, across] = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    Enter: [1, 0],
    ArrowLeft: (isAllSelected || selectionEnd === 0) && [0, -1],
    ArrowRight: (isAllSelected || selectionStart === value.length) && [0, 1],
  }[event.key] || [];
  if (down === undefined || event.shiftKey || event.altKey || event.isComposing) return;
  const next = cellAt({ line: current.line + down, column: current.column + across });
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
}

const RESHAPINGS = {
  "add-row": ({ line }) => {
    lines.splice(line + 1, 0, lines[0].map(() => ""));
    return { line: line + 1, column: 0 };
  },
  "remove-row": ({ line, column }) => {
    if (line) lines.splice(line, 1);
    return { line: Math.min(line, lines.length - 1), column };
  },
  // Before the current one, so that the column to predict stays last.
  "add-column": ({ column }) => {
    for (const cells of lines) cells.splice(column, 0, "");
    return { line: 0, column };
  },
  "remove-column": ({ line, column }) => {
    if (lines[0].length > 1) {
      renameColumn(lines[0][column]);
      for (const cells of lines) cells.splice(column, 1);
    }
    return { line, column: Math.min(column, lines[0].length - 1) };
  },
};

function redraw(focused) {
  shownRows = Math.max(shownRows, focused.line);
  draw();
  cellAt(focused).focus();
}

export function setUpGrid(onEdit) {
  grid.addEventListener("focusin", ({ target }) => makeCurrent(placeOf(target)));
  grid.addEventListener("keydown", moveByKey);
  grid.addEventListener("input", ({ target }) => {
    const { line, column } = placeOf(target);
    lines[line][column] = target.value;
    onEdit(lines);
  });
  grid.addEventListener("change", ({ target }) => {
    if (!target.matches("thead input")) return;
    if (target.defaultValue) renameColumn(target.defaultValue.trim(), target.value.trim());
    target.defaultValue = target.value;
  });
  for (const [id, reshape] of Object.entries(RESHAPINGS)) {
    byId(id).addEventListener("click", () => {
      redraw(reshape(current));
      onEdit(lines);
      grid.dispatchEvent(new Event("change", { bubbles: true }));
    });
  }
  byId("all-rows").addEventListener("click", () => {
    const firstHidden = { line: shownRows + 1, column: 0 };
    shownRows = Infinity;
    redraw(firstHidden);
  });
}

export function showRoles({ target, features }) {
  for (const input of grid.querySelectorAll("input")) {
    const name = lines[0][placeOf(input).column].trim();
    input.classList.toggle("target", name === target);
    input.classList.toggle("unused", features.length > 0 && name !== target && !features.includes(name));
  }
}

// Rows are numbered as Python numbers them, which passes over an empty one.
export function cellOf({ row, column }) {
  const filled = [...lines.keys()].filter((line) => !line || lines[line].some((cell) => cell.trim()));
  if (filled[row] > shownRows) {
    shownRows = filled[row];
    draw();
    makeCurrent({ line: filled[row], column: 0 });
  }
  return cellAt({ line: filled[row], column: Math.max(0, lines[0].indexOf(column)) });
}
