import { calling, finish, storyOf, write } from "./backlogs.ts";
import type { FakeCall } from "./fake-provider/types.ts";

/** A provider's refusal, which fails the node at once. */
export const REFUSED = { error: { status: 400, message: "Not allowed" } };

/** Refuses the calls of these nodes, whose system messages are their ids. */
export function refusing(...nodes: string[]) {
  return ({ system }: FakeCall) => (nodes.includes(system) ? REFUSED : `${system} reports`);
}

/** Ends each story as its key says: `parked`, `blocked`, or else done. */
export function endingAsNamed(call: FakeCall) {
  const key = storyOf(call);
  if (key === "blocked") return calling(finish("blocked", { summary: "Which port?" }));
  const ending = key === "parked" ? finish("awaiting_operator", { actions: ["Sign"] }) : finish("done");
  return calling(write(`${key}.md`, `About ${key}\n`), ending);
}
