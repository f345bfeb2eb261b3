import { agentNodeOf } from "../agent.ts";
import { attachmentsOf } from "../file/attach.ts";
import type { Protocol } from "../schema.ts";
import { isCriticStructured } from "../structured.ts";
import { headed, inDeclaredOrder, type NodeOutput, outputBlock, type Sources } from "./blocks.ts";
import { fenced, QUOTING_FENCES, quotedTask, trusted, untrusted } from "./fence.ts";
import { type Assembled, compose } from "./message.ts";
import { findFields } from "./output-fields.ts";
import { TemplateFiller } from "./template.ts";
import * as wording from "./wording.ts";

export type Verdict = { approved: boolean; feedback: string };

const ANOTHER_VERDICT = /approved["']?\s*:/i;
const NOT_APPROVED = /approved[\s"'*`]{0,8}[:=][\s"'*`]{0,8}(?:false|no|null)\b/i;

/** What a node's critic is sent: its own prompt, the node's task, the answer, and the form of a verdict. */
export function assembleReview(
  protocol: Protocol,
  id: string,
  sources: Sources,
  task: Assembled,
  answer: NodeOutput,
): Assembled {
  const { critic, attach } = agentNodeOf(protocol, id);
  const filler = new TemplateFiller(protocol, id, sources);
  const hasFields = Object.keys(answer.fields).length > 0;
  const answerHeading = hasFields ? wording.REVIEW_ANSWER_WITH_FIELDS : wording.REVIEW_ANSWER;
  const sections = [
    filler.fill(critic?.prompt),
    headed(wording.REVIEW_TASK, quotedTask(task.system === undefined ? [task.prompt] : [task.system, task.prompt])),
    headed(answerHeading, outputBlock(inDeclaredOrder(protocol, id, answer))),
    [trusted(wording.outputFormat(wording.VERDICT_FIELDS, isCriticStructured(protocol, id)))],
  ];
  const messages = compose(filler.fill(critic?.system), sections, QUOTING_FENCES);
  return { ...messages, unresolved: filler.unresolved, ...attachmentsOf(critic?.attach ?? attach, sources.input) };
}

/** One user message for the next attempt. `task` is always the first attempt's, so revisions don't pile up. */
export function revisionPrompt(task: Assembled, answer: NodeOutput, feedback: string): Assembled {
  const sections = [
    [trusted(task.prompt)],
    headed(wording.REVISION_ANSWER, outputBlock(answer)),
    feedback.trim() === ""
      ? [trusted(wording.REVISION_NO_FEEDBACK)]
      : headed(wording.REVISION_FEEDBACK, fenced("UPSTREAM_OUTPUT", untrusted(feedback))),
    [trusted(wording.REVISION_REQUEST)],
  ];
  const { unresolved, attachments } = task;
  return { ...compose([trusted(task.system ?? "")], sections), unresolved, ...(attachments && { attachments }) };
}

/** The critic's verdict; undefined if it cannot be read, which is never an approval. */
export function readVerdict(reply: string): Verdict | undefined {
  const found = findFields(wording.VERDICT_FIELDS, reply);
  if (!found) return undefined;
  const { approved, feedback } = found.fields;
  // An approval followed by a garbled verdict may only be a quotation from the answer under review.
  if (approved === true && ANOTHER_VERDICT.test(found.after)) return undefined;
  return { approved: approved === true, feedback: typeof feedback === "string" ? feedback : "" };
}

/** Whether a model may be asked to extract the verdict. Not if a verdict was found but may be a quotation. */
export function isRepairable(review: string): boolean {
  return review.trim() !== "" && findFields(wording.VERDICT_FIELDS, review) === undefined;
}

/** Whether a review contains `approved: false`, `no` or `null`, even in an otherwise unreadable verdict. */
export function withholdsApproval(review: string): boolean {
  return NOT_APPROVED.test(review);
}

/** Asks a model what a review decided. */
export function repairPrompt(review: string): Assembled {
  const sections = [
    headed(wording.REPAIR_REVIEW, fenced("UPSTREAM_OUTPUT", untrusted(review))),
    [trusted(wording.outputFormat(wording.REPAIR_FIELDS, true))],
  ];
  return { ...compose([], sections), unresolved: [] };
}
