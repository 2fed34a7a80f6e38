// What stands beside the current step: the tree so far, the model's charts, and the data.
// While the step has a covered answer, they show only what was known before it.

const aside = document.createElement("aside");
aside.innerHTML = "<div class=growing></div><div class=model></div><div class=data></div>";
const [growingPanel, modelPanel, dataPanel] = aside.children;

function showAlongside(step, hidesAnswers) {
  if (!aside.isConnected) {
    document.querySelector("main").append(aside);
    copyData();
  }
  const isCovered = hidesAnswers && firstCovered(step) !== null;
  growTree(step, isCovered, hidesAnswers);
  showModel(step, isCovered, hidesAnswers);
  // A node's rows are settled before its search. Another step's, such as its mistakes, are not.
  lightRows(isCovered && !growingPanel.querySelector(".here") ? undefined : step.dataset.rows);
  dataPanel.hidden = step.id === "data";
  scrollToLitRows();
}

function copyData() {
  for (const table of document.querySelectorAll("#data .table")) {
    dataPanel.append(table.cloneNode(true));
  }
  for (const header of dataPanel.querySelectorAll("th")) header.title = header.textContent;
}

function growTree(step, isCovered, hidesAnswers) {
  const template = step.parentElement.querySelectorAll("template")[step.dataset.tree];
  growingPanel.replaceChildren();
  if (!template) return;
  const copy = template.content.firstElementChild.cloneNode(true);
  for (const node of copy.querySelectorAll("li")) {
    const [position, children] = [Number(node.dataset.step ?? -1), node.querySelector("ul")];
    const isUnworked = position < 0
      ? hidesAnswers && children
      : position > current || (position === current && isCovered);
    node.classList.toggle("here", position === current);
    if (step.matches(".searching") && isUnworked) {
      children?.remove();
      Object.assign(node.querySelector("p"), { className: "pending", textContent: "?" });
    }
  }
  growingPanel.append(copy);
  const box = (copy.querySelector(".here > p") ?? copy.querySelector("p")).getBoundingClientRect();
  copy.scrollLeft = box.x - copy.getBoundingClientRect().x - (copy.clientWidth - box.width) / 2;
}

/** A section's charts are of the model as it leaves it. One without charts leaves it as it was. */
function showModel(step, isCovered, hidesAnswers) {
  const viewsOf = (section) => section.querySelector(":scope > .views");
  let section = step.parentElement;
  if (hidesAnswers && viewsOf(section)) {
    if (isCovered || step.nextElementSibling.matches(".step")) section = section.previousElementSibling;
  } else if (hidesAnswers) {
    // The results are scores and predictions, which the last charts would give away.
    section = null;
  }
  while (section && !viewsOf(section)) section = section.previousElementSibling;
  modelPanel.replaceChildren(...(section ? [viewsOf(section).cloneNode(true)] : []));
}

/** `rows` is such as "1-3,7". */
function lightRows(rows) {
  const ranges = (rows?.split(",") ?? []).map((span) => span.split("-").map(Number));
  for (const row of dataPanel.querySelectorAll("[data-row]")) {
    const number = Number(row.dataset.row);
    const isLit = ranges.some(([first, last = first]) => first <= number && number <= last);
    row.classList.toggle("lit", isLit);
  }
}

function scrollToLitRows() {
  const first = dataPanel.querySelector(".lit");
  const header = dataPanel.querySelector("thead");
  dataPanel.scrollTop = first ? first.offsetTop - header.offsetHeight - first.offsetHeight : 0;
}
