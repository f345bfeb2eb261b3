import { expect, test } from "vitest";
import { validateProtocol } from "../../lib/protocol/validate.ts";
import { agents, CONTEXT, draft, faults, warnings, wired } from "./drafts.ts";

function paths(keys: Record<string, unknown>): string[] {
  return validateProtocol(draft(keys), CONTEXT).problems.map(({ path }) => path);
}

test("a chain of 200 nodes is valid, and one of 201 is not", () => {
  const ids = Array.from({ length: 201 }, (_, n) => `n${n}`);
  expect(faults({ nodes: agents(...ids.slice(1)), edges: [ids.slice(1)] })).toEqual([]);
  expect(faults({ nodes: agents(...ids) })).toEqual(["nodes: must have at most 200 nodes"]);
});

test.each([
  ["ab ac", "edges.1.1: the chain forks at a, which feeds b, c"],
  ["ac bc", "edges.1.1: the chain joins at c, which is fed by a, b"],
  ["abca", "edges.0.3: there is a loop through a, b, c"],
  ["bc", "nodes.a: no edge connects a to the chain of b, c"],
  ["abx", 'edges.0.2: there is no node "x"; the known nodes are a, b, c'],
])("a sequential protocol with the edges %s is refused by name", (edges, fault) => {
  const wiring = { nodes: agents("a", "b", "c"), edges: edges.split(" ").map((path) => [...path]) };
  expect(faults(wiring)).toEqual([expect.stringContaining(fault)]);
});

test("a pipeline needs one last node", () => {
  const wiring = { strategy: "pipeline", nodes: agents("a", "b", "c"), edges: [["a", "b"]] };
  expect(faults(wiring)).toEqual([expect.stringContaining("b, c feed nothing")]);
});

test("a half-wired draft is returned with its problems", () => {
  expect(validateProtocol(draft({ nodes: {} }), CONTEXT)).toMatchObject({
    protocol: { name: "team" },
    problems: [{ path: "nodes" }],
  });
});

test.each([
  ["{{node:c}}", "c runs after b"],
  ["{{node:b}}", "its own output"],
  ["{{node:side}}", "side is not an ancestor of b"],
  ["{{node:sied}}", 'did you mean "side"?'],
  ["{{node:a.row}}", 'a has no field "row"; it declares rows'],
  ["{{node:a.constructor}}", "has no field"],
  ["{{node:a.rows.count}}", "has the type integer"],
  ["{{input.topic}}", 'no input "topic"'],
  ["{{node:a|bold}}", "not a valid reference"],
])("%s is refused in each template that holds it", (token, message) => {
  const templates = { system: token, prompt: token + token };
  const nodes = { ...agents("side", "c"), a: { output: { rows: "int" } }, b: { ...templates, critic: templates } };
  const edges = [[..."abc"], ["side", "c"]];
  expect(validateProtocol(draft({ strategy: "pipeline", nodes, edges }), CONTEXT).problems).toEqual(
    ["system", "prompt", "critic.system", "critic.prompt"].map((key) => ({
      path: `nodes.b.${key}`,
      offset: 0,
      message: expect.stringContaining(message),
    })),
  );
});

test("a first node needs a prompt, and has no previous", () => {
  expect(paths({ nodes: { a: { system: "Hello" }, b: {} }, edges: [["a", "b"]] })).toEqual(["nodes.a.prompt"]);
  expect(faults({ nodes: { a: { prompt: "{{previous}}" } } })).toEqual([expect.stringContaining("no edge leads to a")]);
});

test("faults of shape hide no other fault", () => {
  const nodes = {
    a: { promt: "Go", output: { rows: "intger" }, critic: { maxRevisions: 11, prompt: "{{node:b}}" } },
    b: { prompt: "{{node:a.rows}} {{node:a.cols}}", model: "opnai/gpt-5" },
    ...agents("c"),
  };
  const inputs = { size: { type: "int", default: "big" } };
  expect(faults({ nodes, inputs, edges: [[..."ab"], [..."ac"]], outputs: { n: "b.n" } })).toEqual([
    expect.stringMatching(/^nodes.a.output.rows: must be one of .*did you mean "integer"/),
    "nodes.a.critic.maxRevisions: must be at most 10",
    'nodes.a.promt: unknown key "promt"; did you mean "prompt"?',
    expect.stringContaining("forks at a"),
    expect.stringContaining("nodes.a.critic.prompt: b runs after a"),
    'nodes.b.prompt: a has no field "cols"; it declares rows',
    'nodes.b.model: unknown model connection "opnai"; the known ones are bedrock, openai',
    "inputs.size.default: must be a whole number, not a string",
    'outputs.n: b has no field "n"; it declares none',
  ]);
});

const sound = {
  inputs: { q: "string" },
  nodes: { a: { prompt: "{{input.q}}", output: { n: "int" } }, b: { prompt: "{{previous}} {{node:a.n}}" } },
  edges: [["a", "b"]],
};

test.each<[string, Record<string, unknown>]>([
  ["egdes", { edges: undefined, egdes: sound.edges }],
  ["edges", { edges: "a, b" }],
  ["edges.0.1", { edges: [["a", 2]] }],
  ["edges.0.1", { edges: [["a", "bb"]] }],
  ["modle", { model: undefined, modle: "openai/gpt-5" }],
  ["model", { model: "gpt-5" }],
  ["input", { inputs: undefined, input: sound.inputs }],
  ["inputs.q.type", { inputs: { q: { type: "text" } } }],
  ["inputs.q.enum.0", { inputs: { q: { type: "string", enum: [1] } } }],
  ["strategy", { strategy: "peers", edges: [[..."aba"]] }],
  ["limits.costUsd", { limits: { costUsd: 0 } }],
  ["limits.costUsd", { limits: { costUsd: 1_000_001 } }],
  ["limits.peerDepth", { limits: { peerDepth: 0 } }],
  ["supervisor.maxConcurrency", { supervisor: { maxConcurrency: 41 } }],
  ["nodes.a", { nodes: { ...sound.nodes, a: null } }],
  ["nodes.a.outputs", { nodes: { ...sound.nodes, a: { outputs: { n: "int" } } } }],
  ["nodes.user", { nodes: agents("a", "user"), edges: [["a", "user"]] }],
  ["nodes.__proto__", { nodes: agents("a", "__proto__"), edges: [["a", "__proto__"]] }],
])("one slip at %s causes no follow-on problems", (path, slip) => {
  expect(paths({ ...sound, ...slip })).toEqual([path]);
});

test("a node needs a model from somewhere", () => {
  expect(paths({ model: undefined, nodes: agents("a") })).toEqual(["nodes.a.model"]);
});

test("a critic that could never run draws a warning, not a problem", () => {
  const nodes = { a: { prompt: "Go", critic: { maxRevisions: 0, onExhausted: "accept" } } };
  expect(validateProtocol(draft({ nodes }), CONTEXT)).toMatchObject({
    problems: [],
    warnings: [{ path: "nodes.a.critic" }],
  });
});

test("a tool is one name or all, of a known connection", () => {
  const using = (...tools: string[]): string[] => faults({ nodes: { a: { prompt: "Go", tools } } });
  expect(using("github/*", "github/repos/list.all")).toEqual([]);
  expect(using("github/*", "openai/search")).toEqual([
    'nodes.a.tools.1: unknown tool connection "openai"; the known ones are github',
  ]);
  for (const tool of ["github", "github/", "*/*", "github/search_*"]) {
    expect(using(tool)).toEqual([expect.stringContaining("nodes.a.tools.0: must be <connection>/<tool>")]);
  }
});

test("only a model known not to call tools draws a warning, and only where they are needed", () => {
  const nodes = { b: { tools: ["github/*"] } };
  const warned = (strategy: string, answer?: boolean): string[] =>
    warnings(wired(strategy, "ab", "ab", nodes), { callsTools: () => answer });
  expect(warned("sequential", false)).toEqual([expect.stringMatching(/^nodes.b.model: .* cannot use its tools$/)]);
  expect(warned("peer", false)).toEqual([
    'nodes.a.model: "openai/gpt-5-mini" does not call tools, so this node cannot ask its peers',
    expect.stringContaining("cannot use its tools or ask its peers"),
  ]);
  expect([...warned("peer", true), ...warned("peer")]).toEqual([]);
});

test.each(["sequential", "pipeline", "supervisor", "peer"])(
  "%s accepts the keys of the other strategies",
  (strategy) => {
    const team = wired(strategy, "ab", "ab", { a: { prompt: "Go", lead: true } });
    expect(faults({ ...team, supervisor: { parallelWorkers: false }, limits: { peerCalls: 1 } })).toEqual([]);
  },
);

test.each(["supervisor", "peer"])("under %s, a slip in a mark or an edge causes no follow-on problems", (strategy) => {
  expect(paths(wired(strategy, "ab", "aba", { a: { prompt: "Go", lead: "yes" } }))).toEqual(["nodes.a.lead"]);
  expect(paths(wired(strategy, "ab", "aba", { a: { prompt: "Go", laed: true } }))).toEqual(["nodes.a.laed"]);
  expect(paths(wired(strategy, "ab", "ax"))).toEqual(["edges.0.1"]);
});

test("a prompt of 100,000 bad references gets a capped list", () => {
  const prompt = Array.from({ length: 100_000 }, (_, n) => `{{node:n${n}}}`).join("");
  expect(faults({ nodes: { a: { prompt } } })).toHaveLength(101);
});
