import { stageOf } from "./agent.ts";
import { walkOrder } from "./graph.ts";
import type { Protocol } from "./schema.ts";
import type { DeclaredStage, Gate } from "./stage-schema.ts";

/** `name` is the name of the stage's accepted version, built from its position and id: `v1_dc`. */
export type Stage = { id: string; label: string; name: string; fixedInput: boolean; gate: Gate };

const TABULAR_ML: readonly DeclaredStage[] = [
  { id: "dc", label: "Data cleaning", fixedInput: false, gate: { missing: "none" } },
  { id: "fte", label: "Feature transformation and engineering", fixedInput: false, gate: {} },
  { id: "fs", label: "Feature selection", fixedInput: true, gate: { columns: "subset_of_input" } },
];

/** The stages that every slot of a run goes through: those declared, else those that nodes name, else the preset. */
export function stagePlan(protocol: Protocol): Stage[] {
  return declarationsOf(protocol).map(({ id, label = id, fixedInput, gate }, index) => ({
    id,
    label,
    name: `v${index + 1}_${id}`,
    fixedInput,
    gate: { ...gate },
  }));
}

export function writableStages(protocol: Protocol, id: string): Stage[] {
  const own = stageOf(protocol, id);
  return stagePlan(protocol).filter((stage) => own === undefined || stage.id === own);
}

function declarationsOf(protocol: Protocol): readonly DeclaredStage[] {
  if (protocol.stages === "tabular_ml") return TABULAR_ML;
  if (protocol.stages) return protocol.stages;
  const named = new Set(walkOrder(protocol).flatMap((id) => stageOf(protocol, id) ?? []));
  if (named.size === 0) return TABULAR_ML;
  return Array.from(named, (id) => TABULAR_ML.find((stage) => stage.id === id) ?? { id, fixedInput: false, gate: {} });
}
