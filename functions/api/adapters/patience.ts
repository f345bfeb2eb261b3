import type { Patience } from "../../../lib/service/conversation/waiting.ts";
import type { Http } from "../http.ts";

/** For the reads that say how a run stands once the wait is over. */
const CLOSING_MS = 2000;

/** Until the response must end, or for `seconds` if that is sooner. */
export function patienceOf({ request, deadline }: Http, seconds = Number.POSITIVE_INFINITY): Patience {
  return { until: Math.min(deadline - CLOSING_MS, Date.now() + seconds * 1000), signal: request.signal };
}
