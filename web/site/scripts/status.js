// The line beside the tabs: what Python is doing, or else how the last attempt ended.
import { byId, say } from "./dom.js";

const status = byId("status");
let activity = null;
let outcome = "ready";

export function showActivity(now) {
  activity = now;
  show();
}

// "ready", "faulty" or "stopped", or "working" until that is known.
export function showOutcome(now) {
  outcome = now;
  show();
}

function show() {
  const [line, progress] = status.children;
  const text = activity?.text ?? say(outcome);
  // Setting it again would have it read aloud again.
  if (line.textContent !== text) line.textContent = text;
  status.dataset.state = activity ? "busy" : outcome;
  progress.hidden = !activity;
  progress.title = activity?.detail ?? "";
  if (activity?.share === undefined) progress.removeAttribute("value");
  else progress.value = activity.share;
  byId("stop").hidden = !activity?.canStop;
  byId("go-to-fault").hidden = status.dataset.state !== "faulty";
}
