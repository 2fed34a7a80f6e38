// A field for each setting that Python declares. The main ones come first, and the rest fold away.
import { columnChoice, targetChoice } from "./columns.js";
import { examples } from "./declared.js";
import { byId, element, grouped, say } from "./dom.js";
import { algorithm, fieldNamed, inputs, set } from "./inputs.js";

const CONTROLS = {
  line: () => element("input"),
  lines: () => element("textarea", { rows: 2 }),
  outline: () => element("textarea", { rows: 8, wrap: "off" }),
  // A link or a recipe may spell a choice in another way.
  choice: ({ name, choices }) => {
    const all = new Set(["", ...choices, inputs.settings[name] ?? ""]);
    return element("select", {}, ...[...all].map((choice) => new Option(choice, choice)));
  },
};

function fieldFor(field) {
  const { name, label, control: kind } = field;
  const help = element("p", { class: "help", id: `help-${name}` }, field.help);
  if (kind === "columns") return columnChoice(field, help);
  const control = CONTROLS[kind](field);
  control.id = `setting-${name}`;
  control.value = inputs.settings[name] ?? "";
  control.setAttribute("aria-describedby", help.id);
  for (const type of ["input", "change"]) control.addEventListener(type, () => set(name, control.value));
  const caption = element("label", { for: control.id }, label);
  return element("div", { class: "field", "data-cause": name }, caption, control, help);
}

export function showSettings() {
  const { fields, main, instead_of_table: standIns } = algorithm();
  const first = new Set([...standIns.filter((name) => name in inputs.settings), ...main]);
  const features = fieldNamed("features");
  const others = fields.filter((field) => !first.has(field.name) && field !== features);
  const open = [...byId("other-settings").querySelectorAll("[open] > summary")].map((one) => one.textContent);
  byId("roles").replaceChildren(targetChoice(), ...(features ? [columnChoice(features)] : []));
  byId("main-settings").replaceChildren(...[...first].map(fieldNamed).map(fieldFor));
  // Where the exercise gives something else, that comes before the table.
  const isTableSecond = algorithm().table === "optional" || standIns.some((name) => name in inputs.settings);
  byId(isTableSecond ? "table" : "more").before(byId("main-settings"));
  byId("other-settings").replaceChildren(
    ...grouped(others, ({ group }) => group).map(([group, own]) =>
      element("details", { open: open.includes(group) }, element("summary", {}, group),
        element("div", { class: "fields" }, ...own.map(fieldFor)))),
  );
  showDefaults({});
}

// How an example fills in a field of several lines, whose form is hard to guess.
function sample({ name, control }) {
  const own = examples.find((one) => one.inputs.algorithm === inputs.algorithm && name in one.inputs.settings);
  if (!own || control === "line") return "";
  const lines = own.inputs.settings[name].split("\n").slice(0, control === "outline" ? undefined : 2);
  return say("such_as", { text: lines.join("\n").trim() });
}

// A default may depend on the book and the table, so each solution tells what they came to.
export function showDefaults(found) {
  for (const field of algorithm().fields) {
    const [control, value] = [byId(`setting-${field.name}`), found[field.name] ?? field.default];
    const text = value && say("default_is", { value });
    if (control?.options) control.options[0].text = text || say("default");
    else if (control) control.placeholder = text || sample(field);
  }
}

// So that nothing that changes the figures is out of sight without a sign.
export function markFolds() {
  const setIn = (fold) => [...fold.querySelectorAll(".field")].filter(({ dataset }) => dataset.cause in inputs.settings).length;
  const count = setIn(byId("more"));
  byId("more").firstElementChild.textContent = count ? say("more_changed", { count }) : say("more");
  for (const fold of byId("other-settings").children) fold.classList.toggle("changed", setIn(fold) > 0);
}
