import { chain, withBlock } from "./protocols.ts";

export const QUEUE = { queue: { type: "string", enum: ["billing", "technical", "other"], required: true } };

/** `classify` sends its work to one of two specialists, and `reply` joins them. */
export function router(overrides: Record<string, object> = {}) {
  const { nodes } = chain(["classify", "billing", "technical", "reply"], {
    classify: { output: QUEUE },
    billing: { when: { "classify.queue": "billing" } },
    technical: { when: { "classify.queue": ["technical", "other"] } },
    ...overrides,
  });
  const edges = ["billing", "technical"].map((id) => ["classify", id, "reply"]);
  return { strategy: "pipeline", nodes, edges };
}

/** `worker` runs on each of the input `items`, and `reducer` reads them all. */
export function mapped(worker: object = {}) {
  const own = { each: "input.items", prompt: "{{item}}", ...worker };
  return { inputs: { items: "array" }, ...chain(["worker", "reducer"], { worker: own }) };
}

/** `tester` sends the work back to `coder` until it passes. */
export function looped(loop: object = {}, overrides: Record<string, object> = {}) {
  const tester = {
    output: { passed: "boolean" },
    loop: { to: "coder", while: { "tester.passed": false }, max: 3, ...loop },
  };
  return chain(["coder", "tester", "ship"], { tester, ...overrides });
}

export const fields = (values: object) => withBlock("Noted.", values);
