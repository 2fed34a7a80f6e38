// The student's own figures. Python asks for them and marks them.
import { ask } from "./asking.js";
import { byId, element, grouped, say, unfold } from "./dom.js";

// By table and algorithm, so that they outlast a reload, other settings, or another example.
const KEY = "tracer answers";
const typed = new Map(inStorage((storage) => JSON.parse(storage.getItem(KEY))));
let answers, asked;

const keyOf = ({ algorithm, name, text, file }) => [algorithm, name, text, file].join("\n");

// It may be full, or switched off.
function inStorage(act) {
  try {
    return act(sessionStorage);
  } catch {
    return null;
  }
}

function question([address, label]) {
  const id = `answer-${address}`;
  const input = ({ target }) => {
    answers[address] = target.value;
    typed.set(keyOf(asked), answers);
    inStorage((storage) => storage.setItem(KEY, JSON.stringify([...typed])));
    showMark(target, null);
  };
  return element("div", { class: "question" },
    element("label", { for: id }, label),
    element("input", { id, name: address, value: answers[address] ?? "", "aria-describedby": `${id}-mark`, input }),
    element("p", { id: `${id}-mark` }));
}

function showMark(input, mark) {
  input.parentElement.dataset.status = mark?.status ?? "";
  input.setAttribute("aria-invalid", mark?.status === "wrong");
  input.nextElementSibling.textContent = mark?.said ?? "";
}

export async function showQuestions({ inputs }) {
  const reply = await ask("questions", inputs);
  if (!reply) return false;
  [answers, asked] = [typed.get(keyOf(inputs)) ?? {}, inputs];
  const fold = (step) => element("details", { open: step === reply.steps[0] || Object.keys(step.figures).some((address) => answers[address]) },
    element("summary", {}, step.title), element("p", {}, step.hint), ...Object.entries(step.figures).map(question));
  const sections = grouped(reply.steps, ({ section }) => section);
  byId("questions").replaceChildren(...sections.flatMap(([title, steps]) => [title !== steps[0].title && title ? element("h2", {}, title) : "", ...steps.map(fold)]));
  byId("tally").value = sections.length ? "" : say("no_questions");
}

byId("answers").addEventListener("submit", async (event) => {
  event.preventDefault();
  const sent = Object.fromEntries(new FormData(event.target));
  const reply = asked && (await ask("marks", asked, sent));
  if (!reply) return;
  for (const input of byId("questions").querySelectorAll("input")) {
    const mark = input.value === sent[input.name] ? reply.marks[input.name] : null;
    showMark(input, mark);
    if (mark && mark.status !== "correct") unfold(input);
  }
  byId("tally").value = reply.tally;
});
