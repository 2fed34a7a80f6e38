// Hiding the answers. Working is read in order, and whatever follows a result may use it. So a step
// is shown as far as its first covered answer, and no further. Covers are all of one size.

/** The step's first answer that hasn't been revealed: a result, a sentence, a table or a drawing. */
function firstCovered(step) {
  return step.id === "data" ? null : step.querySelector(".answer:not(.revealed)");
}

/** Covers this answer, and withholds all that follows it inside `scope`. */
function stopAt(answer, scope) {
  answer.classList.add("covered");
  for (let part = answer; part !== scope; part = part.parentElement) part.classList.add("last");
  if (answer.matches("span")) {
    answer.append(smallCover(answer));
  } else if (answer.matches(".posed")) {
    answer.querySelectorAll("th.results").forEach(markResults);
    for (const cell of answer.querySelectorAll(".result:not(.revealed)")) {
      const words = document.createElement("span");
      words.append(...cell.childNodes);
      cell.replaceChildren(words, smallCover(cell));
    }
    answer.append(cover(answer.querySelector(".chosen") ? "@show_choice@" : "@show_table@", [answer]));
  } else {
    const label = answer.matches("p") ? "@show_answer@" : answer.matches(".tables") ? "@show_table@" : "@show_drawing@";
    answer.before(cover(label, [answer]));
  }
  const step = answer.closest(".step");
  const rest = step.querySelectorAll(".answer:not(.revealed)");
  if (rest.length > 1) step.append(cover("@show_step@", rest, "whole"));
}

/** A line that goes on from the one above has gaps that are no results. */
function markResults(header) {
  for (const { cells } of header.closest("table").tBodies[0].rows) {
    const cell = cells[header.cellIndex];
    const isGap = !cell.textContent.trim() && !cells[0].textContent.trim();
    if (!isGap && !cell.matches(".blank")) cell.classList.add("result");
  }
}

function takeCoversOff() {
  document.querySelectorAll(".cover").forEach((button) => button.remove());
  document.querySelectorAll(".covered, .last").forEach((part) => {
    part.classList.remove("covered", "last");
  });
}

function forgetWhatWasRevealed() {
  document.querySelectorAll(".revealed").forEach((part) => part.classList.remove("revealed"));
}

function smallCover(part) {
  const button = cover("?", [part], "small");
  button.setAttribute("aria-label", "@show_answer@");
  return button;
}

function cover(textContent, parts, kind = "") {
  const className = `cover ${kind}`;
  const button = Object.assign(document.createElement("button"), { className, textContent });
  button.addEventListener("click", () => reveal(parts, button));
  return button;
}

function reveal(parts, button) {
  const step = button.closest(".step");
  const covers = [...step.querySelectorAll(".cover:not(.whole)")];
  parts.forEach((part) => part.classList.add("revealed"));
  const table = parts[0].closest(".tables");
  if (table && !table.querySelector(".chosen, .result:not(.revealed)")) table.classList.add("revealed");
  show();
  // The button is gone. The next cover takes the focus, so that Enter alone goes through a step.
  const place = table?.matches(".covered") ? covers.indexOf(button) : 0;
  const next = document.querySelectorAll(".cover:not(.whole)")[place];
  if (!next) step.tabIndex = -1;
  (next ?? step).focus({ preventScroll: !next || button.matches(".whole") });
}
