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
function growTree(step, hidesAnswers) {
  const steps = [...step.parentElement.querySelectorAll(".step")];
  const position = steps.indexOf(step);
  const nodesOf = (scope) => [...scope.querySelectorAll("[data-node]:not(:has(> .pointer))")];
  const isHere = (node) => node.dataset.node === step.id;
  const ahead = steps.slice(position + 1);
  const finished = steps.slice(0, position).findLast((earlier) => earlier.querySelector(".tree"));
  const figure =
    ahead.flatMap(nodesOf).find(isHere)?.closest("figure") ??
    (step.querySelector(".tree") ? null : finished?.querySelector(".tree figure"));

  growingPanel.replaceChildren();
  if (!figure) return;
  const copy = figure.cloneNode(true);
  const unworked = new Set(ahead.map((later) => later.id));
  if (hidesAnswers) unworked.add(step.id);
  for (const node of copy.querySelectorAll("[data-node]")) {
    node.classList.toggle("pending", unworked.has(node.dataset.node));
    node.classList.toggle("here", isHere(node));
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
