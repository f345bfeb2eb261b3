import { type Experiment, experimentSchema } from "../../../lib/experiment/design/schema.ts";
import { protocolOf } from "../../protocol/drafts.ts";

export const TEAM = {
  nodes: {
    a: { prompt: "Profile.", output: { rows: "integer", quality: { type: "string", enum: ["good", "poor"] } } },
    b: { prompt: "Report.", output: { accuracy: "number" } },
  },
  edges: [["a", "b"]],
};
export const BASE = protocolOf(TEAM);

export function experimentOf(keys: Record<string, unknown>): Experiment {
  return experimentSchema.parse({ protocol: "team", ...keys });
}

export function bound(path: string, ...levels: unknown[]): { bind: string[]; levels: unknown[] } {
  return { bind: [path], levels };
}
