import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runPython } from "../../../lib/clients/runner/python.ts";

const requests = [];
const server = createServer((request, response) => {
  requests.push(request);
  const isBusy = request.url === "/busy" && requests.filter(({ url }) => url === "/busy").length === 1;
  response.writeHead(request.url.startsWith("/gone") ? 403 : isBusy ? 503 : 200).end('{"inputs":{"word":"語"}}');
});
beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => server.close().closeAllConnections());

function run(code: string, { path = "/", timeoutSeconds = 60, ...options } = {}) {
  const argument = `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
  const order = { type: "script", language: "python", code, argument, timeoutSeconds } as const;
  return runPython(order, { python: ["python3"], env: { ...process.env, CONSORT_API_KEY: "secret" }, ...options });
}

const returning = (value: string, before = "") => `${before}\ndef main(given):\n    return ${value}`;

test("main gets one dict, in a folder that is gone afterwards, and neither it nor the download gets the key", async () => {
  const value = '[given["inputs"], os.environ.get("CONSORT_API_KEY"), os.getcwd()]';
  const { report, log } = await run(returning(value, 'import os\nprint("é")'));

  expect([report, log]).toEqual([{ type: "value", value: [{ word: "語" }, null, expect.any(String)] }, "é\n"]);
  expect([existsSync(report.value[2]), requests.at(-1).headers.authorization]).toEqual([false, undefined]);
});

test.each([
  ["a tuple, a range and a date", "(1, range(2), datetime.date(2024, 2, 29))", [1, [0, 1], "2024-02-29"]],
  ["labels as keys, spelt as JSON spells them", "[{True: 1}, {2.0: 1}, {3: 1}]", [{ true: 1 }, { 2: 1 }, { 3: 1 }]],
  ["whatever has tolist, as numpy's arrays do", 'array.array("d", [0.5])', [0.5]],
  ["whatever is shaped as a DataFrame", "Frame()", [{ orient: "records" }]],
])("main may return %s", async (_, returned, value) => {
  const before =
    "import array, datetime\nclass Frame:\n    columns = []\n    to_dict = lambda _, how: [dict(orient=how)]";
  expect((await run(returning(returned, before))).report).toEqual({ type: "value", value });
});

test("main may be async, and the script's own main block is not run", async () => {
  const code = 'async def main(given):\n    return 1\nif __name__ == "__main__":\n    raise SystemExit(1)';
  expect((await run(code)).report).toEqual({ type: "value", value: 1 });
});

test.each([
  ["returns NaN", returning('{"means": [1, float("nan")]}'), "result.means[1] is NaN, which JSON can't hold"],
  ["returns infinity", returning('[-float("inf")]'), "result[0] is -Infinity"],
  ["returns a set", returning("{1}"), "result is of type set"],
  ["returns an integer that would be rounded", returning("2 ** 53 + 1"), "an integer beyond 2**53"],
  ["returns a loop", returning("loop", "loop = []\nloop.append(loop)"), "nested more than 50 levels"],
  ["returns nothing", returning("None"), "main returned nothing"],
  ["returns too much", returning('"x" * 1_500_000'), "main returned 1500002 bytes of JSON; the most it may return is"],
  ["returns far too much", returning('"x" * 9_000_000'), "the most it may return is 1500000"],
  ["has no main", "main = 1", "must define a function named main"],
  ["can't be parsed", "x = 1\ndef main(:", 'File "script.py", line 2'],
  ["imports what isn't there", "import consort_absent", "No module named 'consort_absent' (line 1)"],
  ["exits", returning("sys.exit(0)", "import sys"), "SystemExit: 0 (line 3)"],
  ["is killed", returning("os.kill(os.getpid(), 9)", "import os"), "Python was ended by SIGKILL before main returned"],
])("a script that %s fails, and says why", async (_, code, message) => {
  expect((await run(code)).report).toEqual({
    type: "script_error",
    code: "script_failed",
    message: expect.stringContaining(message),
  });
});

test("an exception's traceback has the script's own lines, and none of the harness or the folder", async () => {
  const { report } = await run("def half(n):\n    return n / 0\n\ndef main(given):\n    return half(1)");
  expect(report.message).toMatch(/^ZeroDivisionError: division by zero \(line 2\)\nTraceback/);
  expect(report.message.match(/File .*/g)).toEqual([
    'File "script.py", line 5, in main',
    'File "script.py", line 2, in half',
  ]);
});

test("a script that runs out of time is stopped", async () => {
  expect((await run("while True: pass", { timeoutSeconds: 1 })).report).toMatchObject({
    code: "script_timeout",
    message: expect.stringContaining("stopped after 1 s"),
  });
});

test("a script that is aborted has no report", async () => {
  const stop = new AbortController();
  server.once("request", () => stop.abort(new Error("Lease lost")));
  await expect(run("while True: pass", { signal: stop.signal })).rejects.toThrow("Lease lost");
});

test.each([
  ["isn't there", ["consort-no-python"], "consort-no-python could not be started"],
  ["doesn't start", ["python3", "--no-such-flag"], "exited with code 2, and ran no script"],
])("an interpreter that %s is the runner's fault, not the script's", async (_, python, message) => {
  expect((await run(returning("1"), { python })).report).toEqual({
    type: "unable",
    code: "runner_failed",
    message: expect.stringContaining(message),
  });
});

test("a download is tried again after a server's fault; a refused one is the runner's, and its URL isn't quoted", async () => {
  expect((await run(returning("1"), { path: "/busy" })).report).toEqual({ type: "value", value: 1 });
  expect((await run(returning("1"), { path: "/gone?signature=abc" })).report).toEqual({
    type: "unable",
    code: "runner_failed",
    message: "The script's input could not be downloaded: the server answered 403",
  });
});
