import type { Respond } from "../support/fake-provider/index.ts";
import { CRITIC, chain, verdict } from "../support/protocols.ts";

export type Scenario = {
  protocol: object;
  /** A function of the request alone, so that a call that is sent again gets the same answer. */
  respond: Respond;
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
};
