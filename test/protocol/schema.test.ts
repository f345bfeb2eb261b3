import { expect, test } from "vitest";
import { z } from "zod";
import { agentOf, modelsOf, splitModel } from "../../lib/protocol/agent.ts";
import { resolveInputs } from "../../lib/protocol/inputs.ts";
import { answeringNodes, outputSources, runFields } from "../../lib/protocol/outputs.ts";
import { protocolSchema } from "../../lib/protocol/schema.ts";
import { protocolOf } from "./drafts.ts";

const protocol = protocolOf({
  settings: { temperature: 0.2, maxTokens: 100 },
  inputs: { topic: "str", depth: { type: "int", enum: [0, 1], default: 1 }, note: { type: "string", default: null } },
  nodes: {
    writer: { model: "local/org/model", settings: { maxTokens: 5 }, output: { z: "dict", a: "int" }, critic: {} },
    constructor: { output: { toString: "bool" }, critic: { enabled: false, model: "unused/model" } },
  },
  edges: [["writer", "constructor"]],
});

test("a parsed protocol is canonical, and keeps the order of nodes and fields", () => {
  const stored = JSON.stringify(protocol);
  expect(JSON.stringify(protocolSchema.parse(JSON.parse(stored)))).toBe(stored);
  expect(Object.keys(protocol.nodes)).toEqual(["writer", "constructor"]);
  expect(Object.entries(agentOf(protocol, "writer").output)).toEqual([
    ["z", { type: "object", required: false }],
    ["a", { type: "integer", required: false }],
  ]);
});

test("limits and the supervisor's settings are always filled in", () => {
  expect(protocol.supervisor).toEqual({ parallelWorkers: true, maxConcurrency: 8 });
  expect(protocol.limits).toEqual({ peerCalls: 8, peerDepth: 2, conversationSeconds: 300 });
  expect(protocolOf({ nodes: {}, limits: { costUsd: 2 } }).limits).toEqual({ ...protocol.limits, costUsd: 2 });
});

test.each(["input", "output"] as const)("the schema converts to JSON Schema for %s", (io) => {
  expect(JSON.stringify(z.toJSONSchema(protocolSchema, { io }))).toContain("maxRevisions");
});

test("a critic takes the protocol's defaults, not its node's overrides", () => {
  expect(agentOf(protocol, "writer")).toMatchObject({
    label: "writer",
    model: "local/org/model",
    settings: { temperature: 0.2, maxTokens: 5 },
    critic: { model: "openai/gpt-5-mini", settings: { maxTokens: 100 }, maxRevisions: 1, onExhausted: "fail" },
  });
  expect(agentOf(protocol, "constructor").critic).toBeUndefined();
  expect(() => agentOf(protocol, "toString")).toThrow("has no node");
});

test("only models in use are listed, each where it is named", () => {
  expect(modelsOf(protocol).map(({ path }) => path)).toEqual(["nodes.writer.model", "model"]);
  expect(splitModel("local/org/model")).toEqual({ connection: "local", model: "org/model" });
});

test("inputs take their defaults, and 0 is a value", () => {
  expect(resolveInputs(protocol, { topic: "" })).toEqual({ ok: true, value: { topic: "", depth: 1, note: null } });
  expect(resolveInputs(protocol, { topic: "a", depth: 0 })).toMatchObject({ value: { depth: 0 } });
});

test("missing, mistyped and unknown inputs are reported together", () => {
  expect(resolveInputs(protocol, { topc: "a", depth: 2, note: 1 })).toEqual({
    ok: false,
    problems: [
      { path: "input.topic", message: "is required" },
      { path: "input.depth", message: "must be one of 0, 1" },
      { path: "input.note", message: "must be a string, not a number" },
      { path: "input.topc", message: 'unknown input "topc"; did you mean "topic"?' },
    ],
  });
});

test("a run's fields are the last node's, unless outputs picks others", () => {
  expect(runFields(protocol, answeringNodes(protocol)[0], (id) => ({ from: id }))).toEqual({ from: "constructor" });
  const picking = { ...protocol, outputs: { mean: "writer.z.mean", gone: "writer.z.constructor" } };
  expect(outputSources(picking)).toEqual(["writer"]);
  expect(runFields(picking, "writer", () => ({ z: { mean: 0 } }))).toEqual({ mean: 0, gone: null });
});
