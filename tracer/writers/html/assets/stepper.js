// Shows one step at a time, and keeps the controls and the address bar in time with it.

const nav = document.querySelector("nav");
const control = (name) => nav.querySelector(`[name=${name}]`);
const steps = [...document.querySelectorAll("article .step")];
const rounds = [...document.querySelectorAll("section[data-round]:has(.step)")];
let current = 0;

function show(position) {
  current = Math.max(0, Math.min(steps.length - 1, position));
  const step = steps[current];
  const showsAll = control("all").checked;
  document.querySelectorAll(".current").forEach((shown) => shown.classList.remove("current"));
  step.classList.add("current");
  step.parentElement.classList.add("current");
  document.body.classList.toggle("stepping", !showsAll);
  aside.hidden = showsAll;
  showAlongside(step, control("hide").checked);
  if (control("hide").checked) {
    coverAnswers(showsAll ? document.querySelector("article") : step);
    coverAnswers(growingPanel);
  }
  updateControls(step);
}

function updateControls(step) {
  control("place").textContent = `@place@`;
  // A disabled button would lose the keyboard's focus.
  control("back").setAttribute("aria-disabled", current === 0);
  control("next").setAttribute("aria-disabled", current === steps.length - 1);
  const round = rounds.findLastIndex(
    (section) => section.compareDocumentPosition(step) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  // The slider's first stop is the start, before any round.
  const slider = control("round");
  slider.value = round + 1;
  slider.nextElementSibling.textContent = rounds[round]?.dataset.round ?? "–";
  slider.setAttribute("aria-valuetext", rounds[round]?.dataset.round ?? "@start@");
}

function go(position) {
  show(position);
  history.replaceState(null, "", `#${encodeURIComponent(steps[current].id)}`);
  scrollToStep();
}

function scrollToStep() {
  if (control("all").checked) {
    steps[current].scrollIntoView();
  } else {
    const header = document.querySelector("header");
    scrollTo(0, Math.min(scrollY, header.offsetTop + header.offsetHeight));
  }
}

function followLink() {
  const isNamed = ({ id }) => [id, encodeURIComponent(id)].includes(location.hash.slice(1));
  const named = steps.findIndex(isNamed);
  show(named < 0 ? current : named);
  scrollToStep();
}

function stepByKey(event) {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  // The slider, and a table that scrolls sideways, have their own use for the arrows.
  const { target } = event;
  const scrolls = target.matches(".table, figure") && target.scrollWidth > target.clientWidth;
  if (!move || isModified || scrolls || target === control("round")) return;
  event.preventDefault();
  go(current + move);
}

if (steps.length > 0) {
  nav.hidden = false;
  control("round").max = rounds.length;
  control("round").parentElement.hidden = rounds.length < 2;
  control("back").addEventListener("click", () => go(current - 1));
  control("next").addEventListener("click", () => go(current + 1));
  control("round").addEventListener("input", ({ target }) => {
    go(steps.indexOf(rounds[target.value - 1]?.querySelector(".step")));
  });
  control("all").addEventListener("change", () => go(current));
  control("hide").addEventListener("change", () => {
    uncoverAnswers();
    show(current);
  });
  addEventListener("keydown", stepByKey);
  addEventListener("hashchange", followLink);
  followLink();
}
