import { describe, expect, it } from "vitest";
import { runScript, type ScriptLimits } from "../../../lib/data/script/run.ts";

function run(code: string, argument: object = {}, limits: Partial<ScriptLimits> = {}) {
  return runScript(code, argument, { signal: new AbortController().signal, timeoutMs: 100_000, ...limits });
}

const returned = (value: unknown) => ({ type: "value", value, logs: [] });
const failed = (message: string | RegExp) => ({
  type: "error",
  code: "script_failed",
  message: typeof message === "string" ? expect.stringContaining(message) : expect.stringMatching(message),
});

describe("a script", () => {
  it.each([
    "function main({ n }) { return n + 1 }",
    "const main = ({ n }) => n + 1",
    "async function main({ n }) { return n + (await Promise.resolve(1)) }",
    "export function main({ n }) { return n + 1 }",
    "const one = await 1;\nexport default ({ n }) => n + one",
    "// export\nconst text = `\nexport`; function main({ n }) { return n + 1 }",
  ])("may define main as %j", async (code) => {
    expect(await run(code, { n: 1 })).toEqual(returned(2));
  });

  it("gets its argument whole and in order, however long its arrays", async () => {
    const argument = {
      rows: Array.from({ length: 1001 }, (_, id) => ({ id, text: "é\u0000😀" })),
      empty: [],
      no: null,
    };
    expect(await run("const main = (argument) => argument", argument)).toEqual(returned(argument));
  });

  it("has room to work on a table of two million cells with long column names", async () => {
    const row = Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`measurement_in_µg_per_litre_${i}`, i / 7]));
    const code = "const main = ({ train }) => train.map(Object.values).length";
    expect(await run(code, { train: new Array(20_000).fill(row) })).toEqual(returned(20_000));
  });

  it("draws the same random numbers on every run", async () => {
    const code = "const main = () => Array.from({ length: 100 }, Math.random)";
    const first = await run(code);
    expect(await run(code)).toEqual(first);
    expect(first).toEqual(returned(expect.toSatisfy((draws: number[]) => new Set(draws).size === 100)));
  });

  it("has its log kept, within bounds", async () => {
    const outcome = await run(`function main() {
      console.log("rows", { n: 1 });
      for (let i = 0; i < 500; i++) console.log("x".repeat(5000));
      return 1;
    }`);
    const logs = ['rows {"n":1}', ...new Array(99).fill(`${"x".repeat(1000)}…`), "… later lines were dropped"];
    expect(outcome).toEqual({ type: "value", value: 1, logs });
  });

  it("may return typed arrays and dates", async () => {
    const code = "const main = () => [Float64Array.of(1.5), new Date(0)]";
    expect(await run(code)).toEqual(returned([[1.5], "1970-01-01T00:00:00.000Z"]));
  });
});

describe("a script's mistake is named", () => {
  it.each<[string, string | RegExp]>([
    ["function main() {\n  return null.rows;\n}", /^TypeError: .*\(line 2\)$/],
    ["function main() {\n\n  return 1 +;\n}", /^SyntaxError: .*\(line 3\)$/],
    ["export async function main() {\n  throw new Error('no rows');\n}", "Error: no rows (line 2)"],
    ["function main() { throw { why: 1 } }", '{"why":1}'],
    ["function other() {}", "must define a function named main"],
    ["export function other() {}", "must export a function named main"],
    ["function main() {}", "main returned nothing"],
    ["const main = () => ({ means: [1, 0 / 0] })", "result.means[1] is NaN"],
    ["const main = () => ({ note: undefined })", "result.note is undefined"],
    ["const main = () => ({ count: 1n })", "result.count is a BigInt"],
    ["const main = () => ({ seen: new Set() })", "result.seen is a Set"],
    ["function main() { const a = {}; a.a = a; return a }", "circular"],
    ["function main() { let a = []; for (let i = 0; i < 5000; i++) a = [a]; return a }", "levels deep"],
    ["const main = () => new Promise(() => {})", "never settles"],
  ])("in %j", async (code, message) => {
    expect(await run(code)).toEqual(failed(message));
  });

  it("when its result is over 2 MB, unless the caller allows more", async () => {
    const code = "const main = () => 'é'.repeat(1_100_000)";
    expect(await run(code)).toEqual(failed("returned 2200002 bytes"));
    expect((await run(code, {}, { maxResultBytes: 3_000_000 })).type).toBe("value");
  });
});

describe("a script is stopped", () => {
  it.each([
    ["an endless loop", "for (;;) try { for (;;); } catch {}"],
    ["a catastrophic regex", "return /^(a+)+$/.test('a'.repeat(60) + '!')"],
    ["a sort", "[2, 1].sort(() => { for (;;); })"],
    ["endless promises", "for (;;) await 1"],
  ])("in %s", async (_, body) => {
    expect(await run(`async function main() { ${body} }`, {}, { timeoutMs: 1500 })).toEqual({
      type: "error",
      code: "script_timeout",
      message: expect.stringContaining("after 1.5 s"),
    });
  });

  it.each([
    ["bit by bit", "const all = []; for (;;) all.push({ list: new Array(100).fill(0) })"],
    ["at once", "return new ArrayBuffer(300 * 2 ** 20).byteLength"],
    ["and catches the failure", "const all = []; for (;;) try { all.push(new ArrayBuffer(2 ** 24)) } catch {}"],
  ])("when it eats memory %s", async (_, body) => {
    expect(await run(`function main() { ${body} }`)).toEqual({
      type: "error",
      code: "script_memory",
      message: expect.stringContaining("256 MB"),
    });
  });

  it.each([
    "const main = () => 1 + main()",
    "const main = () => JSON.parse('['.repeat(1e6))",
    "const main = () => eval('('.repeat(1e6))",
  ])("when it recurses without end: %s", async (code) => {
    expect(await run(code)).toEqual(failed("stack overflow"));
  });

  it("by an abort, which the event loop is free to deliver", async () => {
    expect(await run("for (;;);", {}, { signal: AbortSignal.timeout(500) })).toEqual({ type: "aborted" });
  });

  it("before it starts, if already aborted", async () => {
    expect(await run("const main = () => 1", {}, { signal: AbortSignal.abort() })).toEqual({ type: "aborted" });
  });
});

describe("a script has no host access", () => {
  it.each(["require", "process", "fetch", "setTimeout", "WebAssembly", "std", "os"])("through %s", async (name) => {
    const code = `const main = () => console.log.constructor("return typeof ${name}")()`;
    expect(await run(code)).toEqual(returned("undefined"));
  });

  it.each(['import fs from "node:fs"; export const main = () => 1', 'const main = () => import("node:fs")'])(
    "through %j",
    async (code) => {
      expect(await run(code)).toEqual(failed("could not load module"));
    },
  );

  it("nor any trace of an earlier script", async () => {
    await run("globalThis.left = 1; const main = () => 1");
    expect(await run("const main = () => typeof left")).toEqual(returned("undefined"));
  });
});
