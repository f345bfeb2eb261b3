import type { ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import { parseWith } from "../../../../lib/base/problem.ts";
import { accepted, Refusal } from "../../../../lib/base/refusal.ts";
import { runIdSchema } from "../../../../lib/engine/run/child-run.ts";
import { cancelRun, requireRun } from "../../../../lib/engine/run/control.ts";
import { answerRequest, requireRequest } from "../../../../lib/service/request/answer.ts";
import { answerKeys } from "../../../../lib/store/asks.ts";
import type { Call } from "./call.ts";
import { ANSWER, CANCEL_RUN, GET_RUN } from "./result.ts";

/** Each does one thing to a run, and gives the run's id. The call then attends to that run like any other. */
type OwnTool = {
  description: string;
  annotations: ToolAnnotations;
  input: z.ZodType;
  act(call: Call, given: unknown): Promise<string>;
};

function tool<Input>(
  about: Pick<OwnTool, "description" | "annotations">,
  input: z.ZodType<Input>,
  act: (call: Call, input: Input) => Promise<string>,
): OwnTool {
  return { ...about, input, act: (call, given) => act(call, accepted(parseWith(input, given))) };
}

const ofRun = z.strictObject({ runId: runIdSchema.describe("From an earlier result") });

export const OWN_TOOLS = new Map<string, OwnTool>([
  [
    GET_RUN,
    tool(
      {
        description: "Waits for a run that has not ended, and gives its answer, or else how it stands.",
        annotations: { readOnlyHint: true },
      },
      ofRun,
      async ({ platform }, { runId }) => (await requireRun(platform, runId)).id,
    ),
  ],
  [
    ANSWER,
    tool(
      {
        description:
          "Gives a run the user's answer to its question, and waits for the run. " +
          "It can't approve a call or fill in a form: only a person can.",
        annotations: { idempotentHint: true },
      },
      z.strictObject({
        requestId: z.string().max(64).describe("The id of a question in a result's `requests`"),
        text: answerKeys.text.unwrap().describe("What the user answered"),
      }),
      async ({ platform, caller }, { requestId, text }) => {
        // A tool's arguments are a model's words, whatever the key may do. A guard exists to keep a model from deciding.
        if ((await requireRequest(platform, requestId)).askKind !== "question")
          throw new Refusal("forbidden", `${requestId} is not a question, so a person must answer it, and no tool can`);
        return (await answerRequest(platform, requestId, { text }, caller)).runId;
      },
    ),
  ],
  [
    CANCEL_RUN,
    tool(
      {
        description: "Cancels a run. One that has already ended stays as it is.",
        annotations: { idempotentHint: true, destructiveHint: true },
      },
      ofRun,
      async ({ platform, caller }, { runId }) => (await cancelRun(platform, runId, caller.actor)).id,
    ),
  ],
]);
