import { z } from "zod";

const bag = z.record(z.string(), z.unknown());

// Loose throughout: a key that is unknown here is reported, never refused.

const nodeSchema = z.looseObject({
  id: z.string().min(1),
  type: z.string(),
  data: z
    .looseObject({ config: bag.nullish(), factor_bindings: z.record(z.string(), z.string()).nullish() })
    .prefault({}),
});

const edgeSchema = z.looseObject({ source: z.string(), target: z.string(), targetHandle: z.string().nullish() });
const factorSchema = z.looseObject({ name: z.string(), levels: z.array(z.unknown()).max(100) });
const metricSchema = z.looseObject({ name: z.string() });

export const exportSchema = z.looseObject({
  name: z.string().nullish(),
  description: z.string().nullish(),
  graph: z.looseObject({ nodes: z.array(nodeSchema).max(2000), edges: z.array(edgeSchema).max(5000).default([]) }),
  design_spec: z
    .looseObject({
      factors: z.array(factorSchema).max(50).nullish(),
      replicates: z.int().min(1).nullish(),
      metrics: z.array(metricSchema).nullish(),
      coordination_strategy: z.looseObject({ slug: z.string().nullish() }).nullish(),
    })
    .nullish(),
});

export type Export = z.infer<typeof exportSchema>;
export type ExportNode = z.infer<typeof nodeSchema>;
export type ExportFactor = z.infer<typeof factorSchema>;
export type ExportMetric = z.infer<typeof metricSchema>;
