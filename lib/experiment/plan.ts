import { z } from "zod";
import { isObject } from "../base/json.ts";
import { pinSchema } from "../protocol/catalog/dataset-pins.ts";
import { storedProtocolSchema } from "../protocol/schema.ts";
import { cachedReader } from "../store/body.ts";
import { experimentSchema } from "./design/schema.ts";

/** The case hash of an experiment without cases. */
export const NO_CASE = "-";

const caseSchema = z.object({
  id: z.string().optional(),
  hash: z.string(),
  // `z.record` would copy up to a million values.
  row: z.custom<Record<string, unknown>>(isObject).optional(),
});
export type Case = z.infer<typeof caseSchema>;

const planSchema = z.object({
  experiment: experimentSchema,
  revision: z.number(),
  base: storedProtocolSchema,
  /** The children that levels name, copied because a sweep may outlive them, and can read no revision on AWS. */
  protocols: z.record(z.string(), z.object({ revision: z.number(), protocol: storedProtocolSchema })).optional(),
  pins: z.array(pinSchema),
  cells: z.array(
    z.object({
      label: z.string(),
      levels: z.record(z.string(), z.string()),
      content: z.string(),
      fingerprint: z.string(),
    }),
  ),
  /** Never empty: without cases there is one, with no row. */
  cases: z.array(caseSchema),
  /** Every model that a cell or a judge uses, and whether any cell or child run has a cost cap of its own. */
  models: z.array(z.string()),
  hasCaps: z.boolean(),
});

/** An experiment with all that it depends on pinned. */
export type Plan = z.infer<typeof planSchema>;

export const readPlan = cachedReader(planSchema);
