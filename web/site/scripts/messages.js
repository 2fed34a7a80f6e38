// An error beside its cause, and notes on how the table was read.
import { byId, element, say, unfold } from "./dom.js";
import { cellOf } from "./grid.js";
import { fieldNamed } from "./inputs.js";

const placeOf = (cause) => document.querySelector(`[data-cause="${CSS.escape(cause)}"]`);
const controlIn = (place) => place.querySelector("#text:not([hidden]), #cells:not([hidden]) [tabindex='0'], .field :is(input, select, textarea)");
let culprit = null;

// Where the command's message names a flag, this one leads to the field.
function worded(parts) {
  return parts.map((part) => {
    if (typeof part === "string") return part;
    const label = part.field === "target" ? say("target") : fieldNamed(part.field)?.label;
    const click = () => goTo(controlIn(placeOf(part.field)));
    return label ? element("button", { type: "button", class: "mention", click }, label) : part.field;
  });
}

function goTo(control) {
  if (!control) return;
  unfold(control);
  control.focus();
}

export function showFault(fault) {
  byId("fault")?.remove();
  culprit?.removeAttribute("aria-invalid");
  culprit?.removeAttribute("aria-errormessage");
  culprit = null;
  if (!fault) return;
  const own = placeOf(fault.cause);
  const place = own && !own.closest("[hidden]") ? own : placeOf("");
  const message = element("p", { id: "fault", class: "fault", role: "alert", tabindex: -1 }, ...worded(fault.parts));
  place.insertBefore(message, place.querySelector(":scope > .help"));
  unfold(message);
  const isInCells = place.id === "table" && !byId("cells").hidden;
  culprit = isInCells ? fault.cell && cellOf(fault.cell) : controlIn(place);
  culprit?.setAttribute("aria-invalid", true);
  culprit?.setAttribute("aria-errormessage", message.id);
}

export function goToFault() {
  byId("fault")?.scrollIntoView({ block: "center" });
  goTo(culprit ?? byId("fault"));
}

export function showNotes(notes) {
  byId("notes").replaceChildren(...notes.map((parts) => element("p", { class: "note" }, ...worded(parts))));
}
