import { pairTitle } from "../../client/comparison.ts";
import type { Run, Schemas } from "../../client/index.ts";
import { usageSummary } from "./quantities.ts";
import { runStatusText, SCRIPTED_NOTICE } from "./run.ts";
import { columns, type Style, styled, type Text } from "./text.ts";

type Pair = Schemas["TurnPair"];

const LINE_STYLES = new Map<string, Style>([
  ["-", "red"],
  ["+", "green"],
  ["@", "dim"],
]);

export function comparisonLines(left: Run, right: Run, pairs: Pair[]): Text[] {
  const runs = { left: left.id, right: right.id };
  return [
    ...columns([runRow(styled("red", "- A"), left), runRow(styled("green", "+ B"), right)]),
    ...(left.scripted || right.scripted ? [SCRIPTED_NOTICE] : []),
    ...pairs.flatMap((pair) => pairLines(pair, pairTitle(pair, runs))),
  ];
}

function runRow(sign: Text, run: Run): Text[] {
  const source = run.revision === 0 ? run.protocol : `${run.protocol} revision ${run.revision}`;
  return [sign, run.id, source, runStatusText(run), spendOf(run)];
}

function spendOf({ usage, reused }: Pick<Run, "usage" | "reused">): string {
  const own = usage.modelCalls > 0 || !reused ? [usageSummary(usage)] : [];
  const taken = reused?.usage.modelCalls ? `reused ${usageSummary(reused.usage)}` : "reused";
  return [...own, ...(reused ? [taken] : [])].join("; ");
}

function pairLines({ left, right, differences, parts }: Pair, title: string): Text[] {
  const verdict = !left ? "only in B" : !right ? "only in A" : differences.join(", ") || "same";
  const spent = Object.entries({ A: left, B: right }).flatMap(([name, side]) =>
    side && (side.usage.modelCalls > 0 || side.reused) ? [`${name}: ${spendOf(side)}`] : [],
  );
  return [
    "",
    [styled("dim", "── "), styled("bold", title), `: ${verdict}`],
    ...(spent.length > 0 ? [styled("dim", spent.join(" · "))] : []),
    ...parts.flatMap(partLines),
  ];
}

/** Every line of a text is indented and signed, so that none can pass for the command's own. */
function partLines({ name, patch, cut }: Pair["parts"][number]): Text[] {
  if (patch === undefined) return [];
  const lines = patch.split("\n").slice(0, -1);
  const shown = /^@@ -[01]\b/.test(patch) ? lines.slice(1) : lines;
  return [
    [styled("cyan", name), cut ? styled("dim", " (long, so it may differ further on)") : ""],
    ...shown.map((line): Text => {
      const style = LINE_STYLES.get(line.charAt(0));
      return ["  ", style ? styled(style, line) : line];
    }),
  ];
}
