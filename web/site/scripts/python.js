// Asks the worker, which answers in order. Stopping ends it, and the next call starts another.
import { python } from "./declared.js";
import { say } from "./dom.js";
import { showActivity } from "./status.js";

let worker = null;
let isReady = false;
const waiting = [];

export function start() {
  if (worker) return;
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = (event) => hear({ failure: event.message ?? "worker.js" });
  worker.postMessage({ python });
  hear({ loaded: 0 });
}

// The reply may have a `fault`, or say that it `isStopped`.
export function call(...request) {
  start();
  worker.postMessage({ request: JSON.stringify(request) });
  const reply = new Promise((resolve) => waiting.push(resolve));
  if (isReady) hear({ isReady });
  return reply;
}

export function stop(reply = { isStopped: true }) {
  worker.onmessage = null;
  worker.terminate();
  [worker, isReady] = [null, false];
  showActivity(null);
  for (const resolve of waiting.splice(0)) resolve(reply);
}

function hear({ loaded, round, reply, failure }) {
  if (failure) {
    stop({ fault: { cause: "", parts: [say("no_python", { reason: failure })] }, isStopped: true });
  } else if (loaded !== undefined) {
    showActivity(loaded < 1 ? { text: say("loading"), share: loaded } : { text: say("starting") });
  } else if (round) {
    const detail = say("round", round);
    showActivity({ text: say("working"), detail, share: round.number / round.total, canStop: true });
  } else {
    isReady = true;
    if (reply) waiting.shift()(JSON.parse(reply));
    showActivity(waiting.length ? { text: say("working"), canStop: true } : null);
  }
}
