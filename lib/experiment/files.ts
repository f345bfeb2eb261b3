import { caseFileName, isFile } from "../base/files.ts";
import { own } from "../base/json.ts";
import { quote } from "../base/phrases.ts";
import type { Problem } from "../base/problem.ts";
import { invalid } from "../base/refusal.ts";
import type { Storage } from "../platform/platform.ts";
import { openFiles, openInputFiles } from "../protocol/file/given.ts";
import { descriptionsOf, fileInputs, filesHeld, HeldFile, type HeldFiles } from "../protocol/file/held.ts";
import type { Protocol } from "../protocol/schema.ts";
import { sha256 } from "../store/hash.ts";
import type { Experiment } from "./design/schema.ts";
import { isBlank, textOf } from "./design/values.ts";
import type { Case, Plan } from "./plan.ts";

type Design = Pick<Plan, "base" | "experiment" | "cases">;

const MAX_PROBLEMS = 20;

/** The files that a stored plan holds. */
export function filesOfPlan(name: string, { base, experiment }: Pick<Plan, "base" | "experiment">): HeldFile[] {
  const fixed = Object.values(filesHeld(base, experiment.input ?? {}, ["experiment", name]));
  const ofCases = Object.values(experiment.cases?.files ?? {}).filter(isFile);
  return [...fixed, ...ofCases.map((file) => new HeldFile(file, ["experiment", name]))];
}

/**
 * Puts each file's description in place of what names it, in the experiment and in its cases. A fingerprint and a
 * case's hash then cover the file's content, so a changed file makes only its own results stale.
 */
export async function withFiles(
  storage: Storage,
  { base, experiment, cases }: Design,
  known: HeldFile[],
): Promise<Omit<Design, "base"> & { files: HeldFile[] }> {
  if (fileInputs(base).length === 0) {
    if (!experiment.cases?.files) return { experiment, cases, files: [] };
    throw invalid([{ path: "cases.files", message: `has no use, as ${base.name} has no input of type file` }]);
  }
  const fixed = await openInputFiles(storage, base, experiment.input ?? {}, known);
  const ofCases = await openFiles(storage, uploadsNamed(base, experiment, cases), ["cases", "files"], known);
  return {
    experiment: {
      ...experiment,
      ...(experiment.input && { input: fixed.input }),
      ...(experiment.cases?.files && { cases: { ...experiment.cases, files: descriptionsOf(ofCases) } }),
    },
    cases: cases.map((each) => withContents(base, each, ofCases)).sort((a, b) => (a.hash < b.hash ? -1 : 1)),
    files: [...Object.values(fixed.files), ...Object.values(ofCases)],
  };
}

function namesIn(base: Protocol, { row = {} }: Case): [input: string, name: string][] {
  const filled = fileInputs(base).filter((input) => !isBlank(own(row, input)));
  return filled.map((input) => [input, caseFileName(textOf(own(row, input)))]);
}

/** The entries of `cases.files` that some case names, in order of name. */
function uploadsNamed(base: Protocol, experiment: Experiment, cases: Case[]): [string, unknown][] {
  const files = experiment.cases?.files;
  const given = new Map(Object.entries(files ?? {}).map(([name, upload]) => [caseFileName(name), upload]));
  const cause = files ? "is not among cases.files" : "needs cases.files, which says where the cases' files are";
  const problems = cases.flatMap((each) =>
    namesIn(base, each)
      .filter(([, name]) => !given.has(name))
      .map(
        ([input, name]): Problem => ({ path: "cases", message: `case ${each.id}: ${input} ${quote(name)} ${cause}` }),
      ),
  );
  if (problems.length > 0) throw invalid(problems.slice(0, MAX_PROBLEMS));
  const names = new Set(cases.flatMap((each) => namesIn(base, each).map(([, name]) => name)));
  return [...names].sort().map((name) => [name, given.get(name)]);
}

function withContents(base: Protocol, given: Case, files: HeldFiles): Case {
  const described = namesIn(base, given).map(([input, name]) => [input, own(files, name)?.file]);
  if (described.length === 0) return given;
  const hash = sha256(JSON.stringify([given.hash, described])).slice(0, 16);
  return { ...given, hash, row: { ...given.row, ...Object.fromEntries(described) } };
}
