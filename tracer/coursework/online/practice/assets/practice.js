// The page is drawn from the student's `work` on the problem that the address names.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const { edition, words, noRows, problems } = JSON.parse(one("#contents").textContent);
const numbers = problems.map((_, index) => index + 1);
const say = (name, places = {}) => words[name].replace(/\{(\w+)\}/g, (_, place) => places[place]);
const progress = progressOf(edition, () => (one("#notice").textContent = words.notSaved));

let number, gaps, boxes, work;

async function unpacked(packet) {
  const bytes = Uint8Array.from(atob(packet), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function follow() {
  const link = location.hash;
  const named = Number(link.match(/^#problem-(\d+)$/)?.[1]);
  const wanted = [named, number, progress.latest(), 1].find((each) => numbers.includes(each));
  const problem = await unpacked(problems[wanted - 1]);
  if (link !== location.hash) return;
  one("#notice").textContent = link && named !== wanted ? words.noSuchProblem : "";
  one("#copied").textContent = "";
  history.replaceState(null, "", `#problem-${wanted}`);
  progress.visit(wanted);
  show(wanted, problem);
}

function show(wanted, problem) {
  const main = one("main");
  [number, gaps, work] = [wanted, problem.gaps, progress.work(wanted)];
  main.innerHTML = problem.markup;
  main.dataset.problem = number;
  boxes = all(".gap :is(input, select)");
  boxes.forEach((box, at) => {
    box.value = work.typed[at] ?? "";
    box.nextElementSibling.id = `verdict${at}`;
    box.setAttribute("aria-describedby", `verdict${at}`);
  });
  for (const bar of all("nav, footer")) bar.hidden = false;
  one("#problems").replaceChildren(...numbers.map((each) => new Option(nameOf(each), each)));
  one("#problems").value = number;
  draw();
}

const nameOf = (each) => say(progress.work(each).isSolved ? "solved" : "problem", { number: each });

function verdictOn(box) {
  const at = boxes.indexOf(box);
  return judge(gaps[at], work.checked[at] ? box.value : "", noRows);
}

const boxesIn = (part) => boxes.filter((box) => part.contains(box));
const isRight = (box) => verdictOn(box).status === "right";
const tally = (some) => say("tally", { right: some.filter(isRight).length, total: some.length });

function draw() {
  for (const button of all("[aria-controls]")) {
    const panel = document.getElementById(button.getAttribute("aria-controls"));
    panel.hidden = !work.open.includes(panel.id);
    button.setAttribute("aria-expanded", !panel.hidden);
  }
  boxes.forEach(drawVerdict);
  for (const part of all(".part")) {
    part.classList.toggle("done", boxesIn(part).length > 0 && boxesIn(part).every(isRight));
  }
  one("nav label").hidden = !boxes.length;
  one("#tally").textContent = tally(boxes);
  Object.assign(one("progress"), { max: boxes.length || 1, value: boxes.filter(isRight).length });
  one("#finished span").hidden = !work.isSolved;
  letKeysScroll();
}

function drawVerdict(box, at) {
  const { status, slip } = verdictOn(box);
  const unread = gaps[at].rows ? say("unreadRows", { none: noRows[0] }) : words.unreadNumber;
  const isShown = status !== "right" && one(".working:not([hidden])", box.form);
  const lines = {
    mark: { right: words.right, wrong: words.wrong, unreadable: unread }[status],
    slip,
    key: isShown && say("answer", gaps[at]),
  };
  box.closest("td").dataset.status = status;
  box.setAttribute("aria-invalid", status === "wrong" || status === "unreadable");
  box.nextElementSibling.replaceChildren();
  for (const [className, textContent] of Object.entries(lines)) {
    const line = Object.assign(document.createElement("span"), { className, textContent });
    if (textContent) box.nextElementSibling.append(line, " ");
  }
}

// A keyboard can scroll only what it can reach.
function letKeysScroll() {
  for (const region of all(".given, .table, .equation, figure, dialog > div")) {
    const scrolls = region.scrollWidth > region.clientWidth || region.scrollHeight > region.clientHeight + 4;
    if (scrolls) region.tabIndex = 0;
    else region.removeAttribute("tabindex");
  }
}

function keep() {
  work.isSolved = boxes.length > 0 && boxes.every(isRight);
  progress.keep(number, work);
  one("#problems").selectedOptions[0].text = nameOf(number);
  draw();
}

function check(part) {
  const own = boxesIn(part);
  for (const box of own) work.checked[boxes.indexOf(box)] = true;
  keep();
  const isEmpty = own.every((box) => verdictOn(box).status === "blank");
  const said = isEmpty ? words.nothing : own.every(isRight) ? words.allRight : tally(own);
  one("[role=status]", part).textContent = said;
}

one("main").addEventListener("input", ({ target: box }) => {
  const at = boxes.indexOf(box);
  [work.typed[at], work.checked[at]] = [box.value, false];
  one("[role=status]", box.form).textContent = "";
  keep();
});

// A browser leaves a box where it is if any of it shows, though its table may hide the rest.
one("main").addEventListener("focusin", ({ target }) => {
  if (target.matches("input")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});

one("main").addEventListener("submit", (event) => {
  event.preventDefault();
  check(event.target);
});

// Enter checks the part, and goes on to its next empty box if this one is right.
one("main").addEventListener("keydown", (event) => {
  const box = event.target;
  if (event.key !== "Enter" || event.isComposing || !box.matches("input")) return;
  event.preventDefault();
  check(box.form);
  if (isRight(box)) boxesIn(box.form).find((other) => !other.value)?.focus();
});

one("main").addEventListener("click", ({ target }) => {
  const panel = target.closest("[aria-controls]")?.getAttribute("aria-controls");
  if (!panel) return;
  const others = work.open.filter((id) => id !== panel);
  work.open = work.open.includes(panel) ? others : [...others, panel];
  keep();
});

// The next that is untouched, or else unsolved, or else simply the next.
function nextProblem() {
  const inTurn = [...numbers.slice(number), ...numbers.slice(0, number - 1)];
  const unsolved = inTurn.filter((each) => !progress.work(each).isSolved);
  return unsolved.find((each) => !progress.work(each).typed.some(Boolean)) ?? unsolved[0] ?? inTurn[0];
}

for (const button of all(".next")) {
  button.hidden = numbers.length < 2;
  button.addEventListener("click", () => {
    location.hash = `problem-${nextProblem()}`;
    scrollTo(0, 0);
    one("nav .next").focus();
  });
}

one("#problems").addEventListener("change", ({ target }) => (location.hash = `problem-${target.value}`));

one("#link").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(location.href);
    one("#copied").textContent = words.copied;
  } catch {
    one("#copied").textContent = words.notCopied;
  }
});

one("#clear").addEventListener("click", () => {
  if (!confirm(words.clear)) return;
  progress.keep(number, {});
  scrollTo(0, 0);
  follow();
});

one("#peek").addEventListener("click", () => {
  one("dialog > div").innerHTML = one(".given").innerHTML;
  one("dialog").showModal();
  letKeysScroll();
});

addEventListener("hashchange", follow);
addEventListener("resize", letKeysScroll);
addEventListener("toggle", letKeysScroll, true);
follow();
