import { agentNodeOf, nodeOf } from "../agent.ts";
import { attachmentsOf } from "../file/attach.ts";
import type { Protocol } from "../schema.ts";
import { draftRoles, type SupervisorRoles } from "../supervisor-roles.ts";
import { datasetSection, headed, labelled, nameAmong, type Sources, senderBlock } from "./blocks.ts";
import { trusted, untrusted } from "./fence.ts";
import { type Assembled, compose, type Section } from "./message.ts";
import { TemplateFiller } from "./template.ts";
import * as wording from "./wording.ts";

/** The supervisor's first message. Its output format is kept for the final answer, so a brief has no fields. */
export function assembleBrief(protocol: Protocol, sources: Sources): Assembled {
  const roles = draftRoles(protocol);
  if (!roles) throw new Error(`Protocol ${protocol.name} has no supervisor`);
  const { system, prompt, attach } = agentNodeOf(protocol, roles.supervisor);
  const filler = new TemplateFiller(protocol, roles.supervisor, sources);
  const roster = roles.workers.map((id) =>
    wording.rosterLine(nameAmong(protocol, id, roles.workers), nodeOf(protocol, id).description),
  );
  const sections = [
    filler.fill(prompt),
    headed(wording.BRIEF_REQUEST, [untrusted(roster.join("\n"))]),
    datasetSection(protocol, roles.supervisor),
  ];
  return {
    ...compose(filler.fill(system), sections),
    unresolved: filler.unresolved,
    ...attachmentsOf(attach, sources.input),
  };
}

/** The final-answer sections that follow the supervisor's prompt: its brief, the workers' outputs and the review. */
export function* finalSections(protocol: Protocol, roles: SupervisorRoles, sources: Sources): Generator<Section> {
  const { supervisor, workers, reviewer } = roles;
  yield headed(wording.FINAL_BRIEF, senderBlock(protocol, supervisor, sources));
  for (const worker of workers) yield labelled(protocol, supervisor, worker, senderBlock(protocol, worker, sources));
  if (reviewer !== undefined) {
    const review = labelled(protocol, supervisor, reviewer, senderBlock(protocol, reviewer, sources));
    yield headed(wording.FINAL_REVIEW, review);
  }
  yield [trusted(wording.FINAL_REQUEST)];
}
