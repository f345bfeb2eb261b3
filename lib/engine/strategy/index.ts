import type { Protocol } from "../../protocol/schema.ts";
import { chain } from "./chain.ts";
import { peer } from "./peer.ts";
import type { Strategy } from "./strategy.ts";
import { supervisor } from "./supervisor.ts";

export const STRATEGIES: Record<Protocol["strategy"], Strategy> = {
  sequential: chain,
  pipeline: chain,
  supervisor,
  peer,
};
