import { accept, IMPUTE, stagedNode, transform, working } from "../support/data-team.ts";
import type { Respond } from "../support/fake-provider/index.ts";
import { fields } from "../support/graphs.ts";
import type { McpTool } from "../support/mcp-server.ts";
import { asking, CRITIC, chain, peers, supervised, verdict } from "../support/protocols.ts";

export type Scenario = {
  protocol: object;
  /** Published before the protocol, which runs them. */
  children?: object[];
  /** A function of the request alone, so that a call that is sent again gets the same answer. */
  respond: Respond;
  /** Served by an MCP server, as the connection `box`. */
  tools?: Record<string, McpTool>;
  /** Whether the dataset `cohort` is there beforehand. */
  hasCohort?: true;
  /** How many calls can be in flight at once. */
  width: number;
};

const LARGE = "語".repeat(20_000);

export const SCENARIOS: Record<string, Scenario> = {
  "a chain with a revision, an extraction and a large reply": {
    protocol: chain(["a", "b", "c"], {
      a: { critic: CRITIC, prompt: "p".repeat(3000) },
      b: { output: { rows: { type: "integer", required: true } } },
    }),
    respond: ({ system, prompt }) => {
      if (system === "critic") return verdict(prompt.includes("second draft"), "Again.");
      if (system === "a") return prompt.includes("Again.") ? "second draft" : "first draft";
      if (system === "b") return LARGE;
      return system === "c" ? `read ${prompt.length} characters` : '{"rows": 3}';
    },
    width: 1,
  },

  "a supervisor under a cost cap, with a critic on a worker": {
    protocol: { ...supervised(["w1", "w2"], { w1: { critic: CRITIC } }, "judge"), limits: { costUsd: 1 } },
    respond: ({ system, prompt }) =>
      system === "critic" ? verdict(true) : `${system} read ${prompt.length} characters`,
    width: 2,
  },

  "a nested consultation, with parallel tools": {
    protocol: peers(["a", "b", "c"], { a: { critic: CRITIC }, c: { tools: ["box/look"] } }),
    tools: { look: { readOnly: true, run: ({ at }) => `saw ${at}` } },
    respond: ({ system, prompt, toolResults }) => {
      if (system === "critic") return verdict(true);
      if (toolResults.length > 0)
        return `${system} heard ${toolResults.map(({ text }) => text)} after ${prompt.length}`;
      if (system !== "c") return asking([system === "a" ? "b" : "c", `Question of ${system}`]);
      return { toolCalls: ["x", "y"].map((at) => ({ name: "look", arguments: { at } })) };
    },
    width: 1,
  },

  "a staged run that is scored": {
    protocol: {
      nodes: {
        ...chain(["a"], { a: stagedNode("dc", { critic: CRITIC }) }).nodes,
        s: { type: "score", datasets: ["cohort"] },
      },
      edges: [["a", "s"]],
    },
    hasCohort: true,
    // The second transform would fail, or change the score, if it were applied twice.
    respond: (call) =>
      call.system === "critic"
        ? verdict(true)
        : working({ a: [transform(IMPUTE), transform("SELECT _row, x + noise AS z FROM input"), accept()] })(call),
    width: 1,
  },
};

const GRAPH: Scenario = {
  protocol: {
    strategy: "pipeline",
    pipeline: { maxConcurrency: 2 },
    nodes: {
      look: { type: "tool", tool: "box/look", output: { topics: "array", isUrgent: "boolean" } },
      study: { type: "protocol", protocol: "child", each: "look.topics", input: { topic: "{{item}}" } },
      ...chain(["rush", "draft", "join"], {
        rush: { when: { "look.isUrgent": true } },
        draft: { output: { isGood: "boolean" }, loop: { to: "draft", while: { "draft.isGood": false }, max: 3 } },
      }).nodes,
    },
    edges: ["study", "rush", "draft"].map((branch) => ["look", branch, "join"]),
  },
  children: [
    { name: "child", inputs: { topic: "string" }, ...chain(["inner"], { inner: { prompt: "{{input.topic}}" } }) },
  ],
  tools: { look: { readOnly: true, run: () => JSON.stringify({ topics: ["owls", "moths"], isUrgent: false }) } },
  respond: ({ system, prompt }) =>
    system === "draft"
      ? fields({ isGood: prompt.includes("isGood=false") })
      : `${system} read ${prompt.length} characters`,
  width: 3,
};

/** Apart from the others, since it has twice their writes, and only some suites learn anything from it. */
export const WITH_GRAPH: Record<string, Scenario> = {
  ...SCENARIOS,
  "a tool node, then side by side a skipped branch, a loop and a map of child runs": GRAPH,
};
