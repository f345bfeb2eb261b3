import { z } from "zod";
import { criticOf, labelOf, nodeOf } from "../protocol/agent.ts";
import { predecessors, successors } from "../protocol/graph.ts";
import { own } from "../protocol/json.ts";
import { type Target, tokenOf } from "../protocol/references.ts";
import type { Protocol } from "../protocol/schema.ts";
import { targetsInScope } from "../protocol/scope.ts";
import { assemble, sourcesOf } from "./assemble.ts";
import { type NodeOutput, Placeholder, type Sources } from "./blocks.ts";
import { assembleReview } from "./critic.ts";
import { fieldPlaceholder, inputPlaceholder, outputPlaceholder } from "./wording.ts";

const messageKeys = {
  system: z.string().nullable().describe("The system message; null if none is sent"),
  prompt: z.string().describe("The user message"),
};

export const previewSchema = z
  .object({
    ...messageKeys,
    receives: z.array(z.string()).describe("Ids of the nodes that feed this one, in edge order"),
    sends: z.array(z.string()).describe("Ids of the nodes that this one feeds, in edge order"),
    references: z
      .array(z.object({ token: z.string(), label: z.string() }))
      .describe("Every reference that this node's prompts may use"),
    unresolved: z.array(z.string()).describe("References in the node's or its critic's prompts that insert nothing"),
    critic: z.object(messageKeys).nullable().describe("What the critic is sent; null without an enabled one"),
  })
  .meta({ id: "Preview", description: "What a node will be sent, with placeholders for text that only a run has" });

export type Preview = z.infer<typeof previewSchema>;

/** Runs the real assembler on placeholders. Any draft will do, but `id` must be one of its nodes. */
export function preview(protocol: Protocol, id: string, input: Record<string, unknown>): Preview {
  const sources: Sources = {
    input: previewInput(protocol, input),
    outputs: new Map(sourcesOf(protocol, id).map((sender) => [sender, previewOutput(protocol, sender)])),
  };
  const task = assemble(protocol, id, sources);
  const review = criticOf(protocol, id) && assembleReview(protocol, id, sources, task, previewOutput(protocol, id));
  return {
    system: task.system ?? null,
    prompt: task.prompt,
    receives: predecessors(protocol, id),
    sends: successors(protocol, id),
    references: targetsInScope(protocol, id).map((target) => ({
      token: tokenOf(target),
      label: targetLabel(protocol, target),
    })),
    unresolved: [...new Set([...task.unresolved, ...(review?.unresolved ?? [])])],
    critic: review ? { system: review.system ?? null, prompt: review.prompt } : null,
  };
}

function previewInput(protocol: Protocol, given: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(protocol.inputs).map(([name, input]) => {
    const value = own(given, name) ?? input.default;
    return [name, value === undefined ? placeholder(name, inputPlaceholder) : value];
  });
  return Object.fromEntries(entries);
}

function previewOutput(protocol: Protocol, id: string): NodeOutput {
  const label = labelOf(protocol, id);
  const show = (field: string): string => fieldPlaceholder(field, label);
  const fields = Object.keys(nodeOf(protocol, id).output).map((name) => [name, placeholder(name, show)]);
  return { text: outputPlaceholder(label), fields: Object.fromEntries(fields) };
}

function placeholder(name: string, show: (path: string) => string): Placeholder {
  return new Placeholder((inner) => show([name, ...inner].join(".")));
}

function targetLabel(protocol: Protocol, target: Target): string {
  switch (target.kind) {
    case "previous":
      return "All direct predecessors";
    case "output":
      return labelOf(protocol, target.node);
    case "field":
      return `${labelOf(protocol, target.node)}: ${target.path.join(".")}`;
    case "input":
      return `Input: ${target.path.join(".")}`;
  }
}
