import type { BoundTool } from "../../store/entries.ts";
import type { Finishing } from "../agent.ts";
import { ARGUMENTS, TOOL } from "./finish-wording.ts";

export const FINISH = "finish";

function texts(description: string): object {
  return { type: "array", items: { type: "string" }, description };
}

export function finishTool({ mayPark, ofStory }: Finishing): BoundTool {
  const properties = {
    status: { type: "string", enum: mayPark ? ["done", "awaiting_operator", "blocked"] : ["done", "blocked"] },
    summary: { type: "string", description: ARGUMENTS.summary },
    ...(mayPark && { actions: texts(ARGUMENTS.actions) }),
    ...(ofStory && {
      deferred: texts(ARGUMENTS.deferred),
      reviewRecommended: { type: "boolean", description: ARGUMENTS.reviewRecommended },
    }),
  };
  return {
    name: FINISH,
    description: TOOL,
    inputSchema: { type: "object", properties, required: ["status", "summary"], additionalProperties: false },
    source: { finish: { mayPark } },
  };
}
