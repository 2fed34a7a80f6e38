// Shows one step at a time, and keeps the controls and the address bar in time with it.
// This runs before the steps have loaded, so it knows them from `outline`: their names in order,
// and for each round its number and the position of its first step.

const nav = document.querySelector("nav");
const control = (name) => nav.querySelector(`[name=${name}]`);
const stepAt = (position) => document.getElementById(outline.steps[position]);
const last = outline.steps.length - 1;
let current = 0;
// With all steps shown, answers are hidden from this step on.
let hiddenFrom = 0;
// Where the script left the page, to tell its own scrolling from the reader's.
let ownScroll = null;
let isWaiting = false;
const arrivals = new MutationObserver(arrive);

function show() {
  const step = stepAt(current);
  const [showsAll, hidesAnswers] = [control("all").checked, control("hide").checked];
  document.querySelectorAll(".current").forEach((shown) => shown.classList.remove("current"));
  step.classList.add("current");
  step.parentElement.classList.add("current");
  document.body.classList.toggle("stepping", !showsAll);
  takeCoversOff();
  if (hidesAnswers) {
    const steps = showsAll ? [...document.querySelectorAll(".step")].slice(hiddenFrom) : [step];
    const stop = steps.find(firstCovered);
    if (stop) stopAt(firstCovered(stop), showsAll ? stop.closest("article") : stop);
  }
  aside.hidden = showsAll;
  if (!showsAll) showAlongside(step, hidesAnswers);
  letKeysScroll();
}

/** What is too large for its box can take the focus, so that the arrow keys scroll it. */
function letKeysScroll() {
  const scope = control("all").checked ? "article" : ":is(.step.current, aside)";
  const boxes = document.querySelectorAll(`aside, ${scope} :is(.table, figure, .equation, .data)`);
  const scrolls = (box) => box.scrollWidth > box.clientWidth
    || (box.matches("aside, .data") && box.scrollHeight > box.clientHeight);
  for (const box of [...boxes].filter(scrolls)) box.tabIndex = 0;
}

function updateControls() {
  control("place").textContent = `@place@`;
  // A disabled button would lose the keyboard's focus.
  control("back").setAttribute("aria-disabled", current === 0);
  control("next").setAttribute("aria-disabled", current === last);
  const round = outline.rounds.findLastIndex(({ start }) => start <= current);
  // The slider's first stop is the start, before any round.
  const slider = control("round");
  slider.value = round + 1;
  slider.nextElementSibling.textContent = outline.rounds[round]?.number ?? "–";
  slider.setAttribute("aria-valuetext", outline.rounds[round]?.number ?? "@start@");
}

/** Shows the current step, as soon as its section has loaded. */
function arrive() {
  isWaiting = document.readyState === "loading"
    && (control("all").checked || !stepAt(current)?.parentElement.nextElementSibling);
  if (isWaiting) {
    arrivals.observe(document.querySelector("article") ?? document.body, { childList: true });
    return;
  }
  arrivals.disconnect();
  show();
  if (control("all").checked) {
    scrollBy(0, stepAt(current).getBoundingClientRect().top - nav.offsetHeight);
  } else {
    const header = document.querySelector("header");
    scrollTo(0, Math.min(scrollY, header.offsetTop + header.offsetHeight));
  }
  ownScroll = scrollY;
}

function moveTo(position) {
  current = hiddenFrom = position;
  updateControls();
  arrive();
}

/** The browser's Back undoes the move, unless it `replaces` the one before. */
function go(position, replaces = false) {
  if (position < 0 || position > last || position === current) return;
  nameInAddress(position, replaces);
  moveTo(position);
}

function nameInAddress(position, replaces) {
  const link = `#${encodeURIComponent(outline.steps[position])}`;
  ifAllowed(() => history[replaces ? "replaceState" : "pushState"](null, "", link));
}

/** A sandboxed frame refuses storage, and some browsers ration changes of address. */
function ifAllowed(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** A link names a step, or something that holds steps (round2) or lies in one (root.gain). */
function followLink() {
  const parts = (ifAllowed(() => decodeURIComponent(location.hash.slice(1))) ?? "").split(".");
  let position = -1;
  for (; position < 0 && parts.length > 0; parts.pop()) {
    const name = parts.join(".");
    position = outline.steps.indexOf(name);
    if (position < 0) position = outline.steps.findIndex((step) => step.startsWith(`${name}.`));
  }
  moveTo(Math.max(0, position));
}

/** With all steps shown, the current one is that which lies under the bar. */
function followScrolling() {
  if (!control("all").checked || scrollY === ownScroll || isWaiting) return;
  const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  const line = isAtEnd ? innerHeight : nav.offsetHeight + 40;
  const position = outline.steps.findLastIndex((_, at) => stepAt(at)?.getClientRects()[0]?.top < line);
  ownScroll = null;
  if (position < 0 || position === current) return;
  current = position;
  updateControls();
  nameInAddress(current, true);
}

function stepByKey(event) {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  // The slider, and a box that scrolls sideways, have their own use for the arrows.
  const { target } = event;
  const scrolls = target.matches("main *") && target.scrollWidth > target.clientWidth;
  if (!move || isModified || scrolls || target === control("round")) return;
  event.preventDefault();
  go(current + move, event.repeat);
}

function keepClearOfBar({ target }) {
  if (!target.matches("main :focus-visible:not(.step)")) return;
  requestAnimationFrame(() => {
    const overlap = nav.getBoundingClientRect().bottom + 4 - target.getBoundingClientRect().top;
    if (overlap > 0) scrollBy(0, -overlap);
  });
}

function setUpSlider(slider) {
  // One drag is one move, however many rounds it passes.
  let isDragging = false;
  slider.max = outline.rounds.length;
  slider.parentElement.hidden = outline.rounds.length < 2;
  slider.addEventListener("input", () => {
    go(outline.rounds[slider.value - 1]?.start ?? 0, isDragging);
    isDragging = true;
  });
  slider.addEventListener("change", () => (isDragging = false));
}

/** A switch stays as it was set when the page is reloaded. */
function setUpSwitch(box) {
  const key = `tracer ${box.name} ${location.pathname}`;
  box.checked = ifAllowed(() => sessionStorage.getItem(key)) === "true";
  box.addEventListener("change", () => {
    ifAllowed(() => sessionStorage.setItem(key, box.checked));
    moveTo(current);
  });
}

if (last >= 0) {
  nav.hidden = false;
  document.body.classList.add("scripted", "stepping");
  history.scrollRestoration = "manual";
  setUpSlider(control("round"));
  control("hide").addEventListener("change", forgetWhatWasRevealed);
  [control("hide"), control("all")].forEach(setUpSwitch);
  control("back").addEventListener("click", () => go(current - 1));
  control("next").addEventListener("click", () => go(current + 1));
  addEventListener("keydown", stepByKey);
  addEventListener("hashchange", followLink);
  addEventListener("scroll", followScrolling);
  addEventListener("focusin", keepClearOfBar);
  new ResizeObserver(() => {
    document.body.style.setProperty("--bar", `${nav.offsetHeight}px`);
    letKeysScroll();
  }).observe(nav);
  addEventListener("DOMContentLoaded", () => isWaiting && arrive());
  followLink();
}
