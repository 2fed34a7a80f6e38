// What the student has entered, as web/playground/inputs.py takes it, and its history.
import { algorithms, books, examples } from "./declared.js";

export const NO_TABLE = { name: "", text: "", file: "" };
export const inputs = { algorithm: algorithms[0].name, ...NO_TABLE, target: "", settings: {} };

const history = [];
let position = -1;
// Each algorithm's settings, as they were when another was chosen.
let setAside = {};

export const algorithmNamed = (name) => algorithms.find((algorithm) => algorithm.name === name);
export const algorithm = () => algorithmNamed(inputs.algorithm);
export const fieldNamed = (name) => algorithm().fields.find((field) => field.name === name);
export const linesOf = (name) => (inputs.settings[name] ?? "").split("\n").filter(Boolean);
export const booksOnOffer = () => books.filter((one) => one.algorithms.includes(inputs.algorithm));

const holds = ({ settings }) => Object.keys(settings).every((name) => inputs.settings[name] === settings[name]);
const hasTableOf = (other) => Object.keys(NO_TABLE).every((part) => inputs[part] === other[part]);

export const book = () => booksOnOffer().find(holds);

export function example() {
  const count = (settings) => Object.keys(settings).length;
  return examples.find(({ inputs: own }) =>
    own.algorithm === inputs.algorithm && own.target === inputs.target && hasTableOf(own) &&
    holds(own) && count(own.settings) === count(inputs.settings));
}

export function set(name, text) {
  if (name === "target") inputs.target = text;
  else if (text.trim()) inputs.settings[name] = text;
  else delete inputs.settings[name];
}

export function load(others) {
  Object.assign(inputs, structuredClone(others));
  setAside = {};
}

export function chooseAlgorithm(name) {
  const { fields } = algorithm();
  const before = (setAside[inputs.algorithm] = inputs.settings);
  Object.assign(inputs, { algorithm: name, settings: { ...setAside[name] } });
  for (const field of fields) {
    if (field.is_of_table && fieldNamed(field.name)) set(field.name, before[field.name] ?? "");
  }
}

export function chooseBook(chosen) {
  for (const name of Object.keys(book()?.settings ?? {})) set(name, "");
  Object.assign(inputs.settings, chosen?.settings);
}

// The book stays. What an example set, or what names the old table's columns, goes.
export function replaceTable(table) {
  const isAwaited = inputs.name && inputs.name === table.name && !inputs.text && !inputs.file;
  if (!isAwaited) {
    const kept = book()?.settings;
    const alike = examples.filter(({ inputs: own }) => own.algorithm === inputs.algorithm && hasTableOf(own));
    for (const { name, control, is_of_file } of algorithm().fields) {
      const isAnExamples = alike.some((one) => one.inputs.settings[name] === inputs.settings[name]);
      if (isAnExamples || is_of_file || control === "columns") set(name, "");
    }
    load({ target: "", settings: { ...inputs.settings, ...kept } });
  }
  Object.assign(inputs, NO_TABLE, table);
}

export function remember() {
  const now = JSON.stringify(inputs);
  if (now !== history[position]) history.splice(++position, Infinity, now);
}

export const canTravel = (steps) => position + steps in history;

export function travel(steps) {
  remember();
  if (canTravel(steps)) Object.assign(inputs, JSON.parse(history[(position += steps)]));
}
