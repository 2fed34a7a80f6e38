// The fields that choose among the table's columns.
import { byId, element, say } from "./dom.js";
import { algorithm, inputs, linesOf, set } from "./inputs.js";

// The table's names, and the parts that the last solution gave them.
const known = { headers: [], target: null, features: [] };

function chosenFor(name) {
  if (name !== "features" || linesOf(name).length) return linesOf(name);
  return known.features.length ? known.features : known.headers;
}

export function targetChoice() {
  const choose = ({ target: { value } }) => {
    set("target", value);
    set("features", linesOf("features").filter((name) => name !== (value || known.headers.at(-1))).join("\n"));
  };
  return element("div", { class: "field inline", "data-cause": "target" },
    element("label", { for: "target" }, say("target")), element("select", { id: "target", change: choose }));
}

export function columnChoice({ name, label }, help = "") {
  const choose = ({ currentTarget: chips }) => {
    set(name, [...chips.querySelectorAll(":checked")].map((box) => box.value).join("\n"));
  };
  return element("fieldset", { class: "field", "data-cause": name },
    element("legend", {}, label), element("div", { class: "chips", change: choose }), help);
}

export function showColumns(news = {}) {
  const { headers, target } = Object.assign(known, news);
  const usual = say("default_is", { value: (!inputs.target && headers.includes(target) && target) || algorithm().usual_target });
  const targets = [...new Set([...headers, inputs.target])].filter(Boolean);
  byId("target").replaceChildren(new Option(usual, ""), ...targets.map((name) => new Option(name, name)));
  byId("target").value = inputs.target;
  for (const chips of document.querySelectorAll(".chips")) {
    const { cause } = chips.parentElement.dataset;
    const offered = headers.filter((name) => cause !== "features" || name !== (inputs.target || (target ?? headers.at(-1))));
    // A name that the table has lost stays until it is unticked.
    const names = [...new Set([...offered, ...linesOf(cause)])];
    if (chips.dataset.names !== names.join("\n")) {
      chips.dataset.names = names.join("\n");
      chips.replaceChildren(...names.map((value) => element("label", {}, element("input", { type: "checkbox", value }), value)));
    }
    for (const box of chips.querySelectorAll("input")) box.checked = chosenFor(cause).includes(box.value);
  }
}

// The choices follow a column that is renamed. With no new name, it is gone.
export function renameColumn(old, name = "") {
  if (inputs.target === old) set("target", name);
  for (const field of algorithm().fields.filter(({ control }) => control === "columns")) {
    set(field.name, linesOf(field.name).map((one) => (one === old ? name : one)).filter(Boolean).join("\n"));
  }
}
