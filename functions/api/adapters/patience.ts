import type { Patience } from "../../../lib/service/conversation/standing.ts";
import type { Http } from "../http.ts";

/** For the reads that say how a run stands once the wait is over. */
const CLOSING_MS = 2000;

export function patienceOf({ request, deadline }: Http): Patience {
  return { until: deadline - CLOSING_MS, signal: request.signal };
}
