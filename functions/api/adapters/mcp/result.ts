import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { clip } from "../../../../lib/base/phrases.ts";
import type { RunPlatform } from "../../../../lib/engine/run/kind.ts";
import { hasFailed, openRequestsOf, type Standing } from "../../../../lib/service/conversation/standing.ts";
import { SCRIPTED } from "../../../../lib/service/conversation/wording.ts";
import { viewRequest } from "../../../../lib/service/view/request.ts";
import { type Run, viewRun } from "../../../../lib/service/view/run.ts";
import { requestKindSchema } from "../../../../lib/store/asks.ts";
import type { RequestRecord } from "../../../../lib/store/requests.ts";
import { runStatusSchema } from "../../../../lib/store/runs.ts";

// A protocol's name starts with a letter or a digit, so none can be one of these.
export const GET_RUN = "_get_run";
export const ANSWER = "_answer";
export const CANCEL_RUN = "_cancel_run";

/** A map may have thousands open. The rest come as these are answered. */
export const MAX_REQUESTS = 10;

/** Characters. With these a result, which holds each text twice, stays inside a Lambda's 6 MB. */
const MAX_OUTPUT = 200_000;
const MAX_QUESTION = 10_000;

export const outcomeSchema = z.object({
  runId: z.string(),
  status: z.enum(runStatusSchema.options),
  output: z.string().optional().describe("The answer"),
  fields: z.record(z.string(), z.unknown()).optional(),
  scripted: z.boolean().describe("True if a rules file, and not a model, gave any of the replies"),
  note: z.string().optional().describe("What happened, and what to do next"),
  requests: z
    .array(
      z.object({
        id: z.string(),
        kind: requestKindSchema,
        question: z.string().optional(),
        tool: z.string().optional().describe("The tool whose call needs approval"),
      }),
    )
    .optional()
    .describe("What the run waits for"),
});
type Outcome = z.infer<typeof outcomeSchema>;

function* notesOn(standing: Standing, open: RequestRecord[], { error, failedNodes }: Run): Generator<string> {
  const { run, state } = standing;
  const again = `call ${GET_RUN} with the runId ${run.id}`;
  if (open.some(({ askKind }) => askKind === "question"))
    yield `The run has a question. Put it to the user, and give their reply to ${ANSWER} with the request's id.`;
  if (open.some(({ askKind }) => askKind !== "question"))
    yield `A person must answer an approval or a form, in Consort's inbox. No tool can. Tell the user, then ${again}.`;
  if (open.length > MAX_REQUESTS) yield `${open.length} requests are open, and these are the oldest.`;

  if (standing.state === "held")
    yield `The run is queued on its thread behind ${standing.by.run.id}, which is paused. See to that, then ${again}.`;
  else if (state === "working") yield `The run is still at work. Don't start it again: ${again}.`;
  else if (run.status === "cancelled") yield "The run was cancelled.";
  else if (run.status === "awaiting_operator") yield "The work is done, but for steps that wait in Consort's inbox.";
  else if (error && state !== "asking") {
    const stop = run.status === "paused" ? "is paused" : "failed";
    yield `The run ${stop}${error.node ? ` at ${error.node}` : ""} (${error.code}): ${error.message}`;
    if (run.status === "paused") yield `Once a person has seen to that, ${again}.`;
  } else if (failedNodes && run.status === "completed")
    yield `It completed although these failed, in whole or in part: ${failedNodes.join(", ")}.`;
}

async function openOf(platform: RunPlatform, standing: Standing): Promise<RequestRecord[]> {
  if (standing.state === "asking") return standing.requests;
  return standing.state === "ended" ? [] : openRequestsOf(platform, standing.run);
}

async function outcomeOf(platform: RunPlatform, standing: Standing, problems: string[]): Promise<Outcome> {
  const view = await viewRun(platform, standing.run);
  const { id, status, output, fields, scripted } = view;
  const open = await openOf(platform, standing);
  const requests = await Promise.all(open.slice(0, MAX_REQUESTS).map((each) => viewRequest(platform, each)));
  const fieldsFit = JSON.stringify(fields).length <= MAX_OUTPUT;
  const isCut = !fieldsFit || (output ?? "").length > MAX_OUTPUT;
  const notes = [
    ...problems,
    ...notesOn(standing, open, view),
    ...(isCut ? [`The answer is too long, and is cut here; GET /v1/runs/${id} gives all of it.`] : []),
    ...(scripted ? [SCRIPTED] : []),
  ];
  return {
    runId: id,
    status,
    ...(output !== null && { output: clip(output, MAX_OUTPUT) }),
    ...(fieldsFit && Object.keys(fields).length > 0 && { fields }),
    scripted,
    ...(notes.length > 0 && { note: notes.join("\n") }),
    ...(requests.length > 0 && {
      requests: requests.map(({ id, kind, question, tool }) => ({
        id,
        kind,
        ...(question !== null && { question: clip(question, MAX_QUESTION) }),
        ...(tool !== null && { tool }),
      })),
    }),
  };
}

/** Some clients show a model only the text and others only the structured content, so each has everything. */
export async function resultOf(
  platform: RunPlatform,
  standing: Standing,
  tool: string,
  problems: string[],
): Promise<CallToolResult> {
  const outcome = await outcomeOf(platform, standing, problems);
  const { output, note, ...facts } = outcome;
  const texts = [output, note, JSON.stringify(facts)].flatMap((text) => (text ? [text] : []));
  return {
    content: texts.map((text) => ({ type: "text", text })),
    structuredContent: outcome,
    isError: tool !== CANCEL_RUN && (hasFailed(standing.run) || outcome.status === "cancelled"),
  };
}

export function errorResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
