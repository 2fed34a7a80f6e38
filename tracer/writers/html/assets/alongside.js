// What stands beside the current step: the tree so far, the model's charts, and the data.

const aside = document.querySelector("aside");
const [growingPanel, viewsPanel, dataPanel] = aside.children;
for (const table of document.querySelectorAll("#data .table")) {
  dataPanel.append(table.cloneNode(true));
}

function showAlongside(step, hidesAnswers) {
  growTree(step, hidesAnswers);
  showViews(step.parentElement);
  lightRows(step);
}

/** The tree that the step helps to build, or else the last one finished in its section. */
function treeBeside(behind, step, ahead) {
  const undrawn = new Map(
    ahead
      .flatMap((later) => [...later.querySelectorAll("[data-node]:not(:has(> .pointer))")])
      .map((node) => [node.dataset.node, node.closest("figure")]),
  );
  const drawsTree = (one) => one.querySelector(".tree");
  const latest = [...behind, step].findLast((one) => undrawn.has(one.id) || drawsTree(one));
  if (!latest || drawsTree(step)) return null;
  return undrawn.get(latest.id) ?? latest.querySelector(".tree figure");
}

function growTree(step, hidesAnswers) {
  const steps = [...step.parentElement.querySelectorAll(".step")];
  const ahead = steps.slice(steps.indexOf(step) + 1);
  const figure = treeBeside(steps.slice(0, steps.indexOf(step)), step, ahead);
  growingPanel.replaceChildren();
  if (!figure) return;
  const copy = figure.cloneNode(true);
  const unworked = new Set(ahead.map((later) => later.id));
  if (hidesAnswers) unworked.add(step.id);
  for (const node of copy.querySelectorAll("[data-node]")) {
    node.classList.toggle("pending", unworked.has(node.dataset.node));
    node.classList.toggle("here", node.dataset.node === step.id);
  }
  growingPanel.append(copy);
  const box = copy.querySelector(".here > g > rect")?.getBoundingClientRect();
  if (box) {
    copy.scrollLeft = box.x - copy.getBoundingClientRect().x - (copy.clientWidth - box.width) / 2;
  }
}

/** A section without charts of its own leaves the model as it was. */
function showViews(section) {
  while (section && !section.querySelector("template")) section = section.previousElementSibling;
  const views = section?.querySelector("template").content.cloneNode(true);
  viewsPanel.replaceChildren(...(views ? [views] : []));
}

function lightRows(step) {
  const ranges = (step.dataset.rows?.split(",") ?? []).map((span) => span.split("-").map(Number));
  dataPanel.hidden = step.id === "data";
  for (const row of dataPanel.querySelectorAll("[data-row]")) {
    const number = Number(row.dataset.row);
    const isLit = ranges.some(([first, last = first]) => first <= number && number <= last);
    row.classList.toggle("lit", isLit);
  }
  const first = dataPanel.querySelector(".lit");
  dataPanel.scrollTop = first ? first.offsetTop - 2.5 * first.offsetHeight : 0;
}
