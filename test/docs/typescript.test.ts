import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { blocksIn, ROOT } from "./manual.ts";

/** What the samples leave to the reader's own program. */
const GIVEN = `
declare const stack: import("aws-cdk-lib").Stack;
declare const topic: import("aws-cdk-lib/aws-sns").ITopic;
declare const consort: import("consort-agents/cdk").Consort;
declare const rawBody: string;
declare const request: { headers: Record<string, string> };
`;

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  noEmit: true,
  allowImportingTsExtensions: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  lib: ["lib.es2023.d.ts"],
  types: ["node"],
  paths: {
    "consort-agents/client": [join(ROOT, "lib/clients/client/index.ts")],
    "consort-agents/cdk": [join(ROOT, "lib/hosts/aws/index.ts")],
  },
};

test("the TypeScript samples compile", () => {
  const samples = blocksIn("ts").map(({ place, code }) => [join(ROOT, `${place.replace(":", "-")}.ts`), code] as const);
  const files = new Map([...samples, [join(ROOT, "given.d.ts"), GIVEN]]);
  const host = ts.createCompilerHost(OPTIONS);
  host.readFile = (name) => files.get(name) ?? ts.sys.readFile(name);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  const program = ts.createProgram([...files.keys()], OPTIONS, host);
  const faults = [...files.keys()].flatMap((name) => {
    const file = program.getSourceFile(name);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  });
  expect(samples).not.toEqual([]);
  expect(ts.formatDiagnostics(faults, host)).toBe("");
});
