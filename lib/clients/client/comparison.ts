import type { components } from "./schema.ts";
import { nodeOfTurn, placeText } from "./turns.ts";

// Two runs' turns, in the words that the CLI and the console both use.

type Schemas = components["schemas"];
type Side = Schemas["ComparedTurn"];

function turnText(turn: string): string {
  const purpose = /:(brief|ask-\d+)$/.exec(turn)?.[1]?.replace(/^ask-0*/, "question ");
  return [nodeOfTurn(turn), purpose ?? placeText(turn)].filter(Boolean).join(", ");
}

/** Such as `review, item 7 › writer`: the turn, after those that run it from within the compared run. */
function sideTitle({ run, turn }: Side, compared: string): string {
  return [...run.slice(compared.length).split("~").slice(1), turn].map(turnText).join(" › ");
}

/** Names both turns if they are in different places. */
export function pairTitle({ left, right }: Schemas["TurnPair"], runs: { left: string; right: string }): string {
  const [before, after] = [left && sideTitle(left, runs.left), right && sideTitle(right, runs.right)];
  return before && after && before !== after ? `${after} (was ${before})` : (after ?? before ?? "");
}
