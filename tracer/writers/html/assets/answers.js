"use strict";

/** Covers each answer inside `scope` with something to click, unless it was revealed before. */
function coverAnswers(scope) {
  for (const answer of scope.querySelectorAll(".answer:not(.covered, .revealed)")) {
    if (answer.closest(".pending")) continue;
    answer.classList.add("covered");
    if (answer instanceof SVGElement) {
      const mark = answer.querySelector("text").cloneNode();
      mark.classList.add("cover");
      mark.textContent = "?";
      answer.append(mark);
      answer.setAttribute("tabindex", "0");
      answer.setAttribute("role", "button");
      answer.setAttribute("aria-label", "@show_answer@");
    } else {
      const cover = makeButton("cover", "?");
      cover.setAttribute("aria-label", "@show_answer@");
      answer.append(cover);
    }
  }
  for (const table of scope.querySelectorAll(".table:not(.undecided, .revealed):has(.chosen)")) {
    table.classList.add("undecided");
    table.append(makeButton("choice", "@show_choice@"));
  }
}

/** Takes every cover off, and forgets what was revealed. */
function uncoverAnswers() {
  document.querySelectorAll(".covered, .undecided").forEach(uncover);
  document.querySelectorAll(".revealed").forEach((answer) => answer.classList.remove("revealed"));
}

function makeButton(className, textContent) {
  return Object.assign(document.createElement("button"), { type: "button", className, textContent });
}

function uncover(answer) {
  answer.classList.remove("covered", "undecided");
  answer.querySelector(":scope > :is(.cover, .choice)")?.remove();
  for (const name of ["tabindex", "role", "aria-label"]) answer.removeAttribute(name);
}

function reveal(event) {
  const answer = event.target.closest(".covered, .choice")?.closest(".covered, .undecided");
  if (!answer) return;
  event.preventDefault();
  uncover(answer);
  answer.classList.add("revealed");
  // The cover had the focus. Leaving it here lets Tab go on to the next one.
  answer.setAttribute("tabindex", "-1");
  answer.focus({ preventScroll: true });
}

document.addEventListener("click", reveal);
document.addEventListener("keydown", (event) => {
  if (event.target instanceof SVGElement && ["Enter", " "].includes(event.key)) reveal(event);
});
