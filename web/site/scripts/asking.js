// A request of Python that no field can be blamed for. It gives null if there is no answer, and says why.
import { showFault } from "./messages.js";
import { call } from "./python.js";

export async function ask(...request) {
  const reply = await call(...request);
  if (reply.fault) showFault({ ...reply.fault, cause: "" });
  return reply.fault || reply.isStopped ? null : reply;
}
