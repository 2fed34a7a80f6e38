// Keeps the form, the address and the solution in step with the inputs.
import { ask } from "./asking.js";
import { showQuestions } from "./check.js";
import { setUpChoosers, showChoices } from "./choosers.js";
import { showColumns } from "./columns.js";
import { examples, first } from "./declared.js";
import { byId, say } from "./dom.js";
import { forgetStep, showPage } from "./frames.js";
import { showRoles } from "./grid.js";
import { canTravel, inputs, load, remember, travel } from "./inputs.js";
import { hasProblem, linkTo, linkedInputs } from "./link.js";
import { goToFault, showFault, showNotes } from "./messages.js";
import { showPieces } from "./pieces.js";
import { call, start, stop } from "./python.js";
import { markFolds, showDefaults, showSettings } from "./settings.js";
import { showSharing } from "./share.js";
import { showOutcome } from "./status.js";
import { awaitTable, setUpTable, showTable, showTableView } from "./table.js";
import { selectTab, setUpTabs, showSolved } from "./tabs.js";

const form = byId("problem");
let solving = null;
let solvedAs = null;

const isStale = () => solvedAs !== null && solvedAs !== JSON.stringify(inputs);

function showForm() {
  showSettings();
  showColumns({ target: null, features: [] });
  awaitTable();
}

function showSummary() {
  remember();
  showChoices();
  showTableView();
  markFolds();
  byId("undo").setAttribute("aria-disabled", !canTravel(-1));
  byId("redo").setAttribute("aria-disabled", !canTravel(1));
}

function showSolution(reply, sent) {
  showFault(reply.fault);
  showNotes(reply.notes ?? []);
  showOutcome(reply.page ? "ready" : reply.fault ? "faulty" : "stopped");
  if (reply.page) {
    const roles = { target: reply.target, features: reply.features };
    solvedAs = sent;
    showColumns(roles);
    showRoles(roles);
    showDefaults(reply.defaults);
    showSolved({ ...reply, inputs: JSON.parse(sent) });
  }
  byId("stale").hidden = !isStale();
  byId("results").classList.toggle("stale", isStale());
}

// One attempt at a time. If the inputs change meanwhile, its answer is dropped for a new attempt.
async function solve() {
  showOutcome("working");
  for (;;) {
    const sent = JSON.stringify(inputs);
    const isCurrent = () => sent === JSON.stringify(inputs);
    let reply = await call("table", JSON.parse(sent));
    if (reply.headers && isCurrent()) {
      showTable(reply);
      reply = await call("solution", JSON.parse(sent));
    }
    if (isCurrent() || reply.isStopped) return showSolution(reply, sent);
  }
}

function update() {
  showSummary();
  save();
  byId("results").classList.toggle("stale", isStale());
  return (solving ??= solve().finally(() => (solving = null)));
}

function replace() {
  forgetStep();
  form.firstElementChild.scrollTop = 0;
  showForm();
  update();
}

// The address always holds what is typed, so a reload loses nothing.
async function save() {
  const sent = JSON.stringify(inputs);
  const link = await linkTo(inputs);
  if (sent === JSON.stringify(inputs) && link !== location.href) history.replaceState(null, "", link);
}

function goToResults() {
  byId("results").scrollIntoView();
  document.querySelector("[role=tab][aria-selected=true]").focus({ preventScroll: true });
}

async function followLink() {
  const linked = hasProblem() && (await linkedInputs());
  load(linked || examples[0].inputs);
  if (linked) return replace();
  showForm();
  showTable(first.table);
  showSummary();
  showSolution(first.solution, JSON.stringify(inputs));
  if (hasProblem()) showFault({ cause: "", parts: [say("bad_link")] });
  // Python imports most of Tracer on first use, so it does that while the student reads.
  ask("solution", inputs);
}

setUpChoosers(replace);
setUpTable(replace);
setUpTabs({ solution: ({ page }) => showPage(page), check: showQuestions, latex: showPieces, share: showSharing });
let typing;
form.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(save, 400);
});
form.addEventListener("change", update);
byId("solve").addEventListener("click", async (event) => {
  event.preventDefault();
  const done = update();
  // Enter in a field clicks this too, but the student may have more to type.
  if (!event.detail && document.activeElement !== event.target) return;
  selectTab(byId("solution-tab"));
  byId("results").scrollIntoView();
  await done;
  if (form.contains(byId("fault"))) goToFault();
});
for (const [id, steps] of [["undo", -1], ["redo", 1]]) {
  byId(id).addEventListener("click", () => {
    travel(steps);
    showForm();
    update();
  });
}
byId("stop").addEventListener("click", () => {
  stop();
  goToResults();
  start();
});
byId("skip").addEventListener("click", goToResults);
byId("go-to-fault").addEventListener("click", goToFault);
addEventListener("hashchange", followLink);
start();
await followLink();
// A table may have been pasted before the scripts came.
byId("paste").dispatchEvent(new Event("input"));
