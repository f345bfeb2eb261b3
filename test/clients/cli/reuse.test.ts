import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { createProject, type Project, runIdIn, script } from "./project.ts";

const TEAM = `name: team
model: openai/gpt-5-mini
inputs: { topic: string }
nodes:
  first: { prompt: "Begin on {{input.topic}}." }
  second: { prompt: Go on. }
  third: { prompt: Finish. }
edges:
  - [first, second, third]
`;
const ANSWER = "né\r\n終";

let project: Project;
let source: string;
const sent = () => project.provider.calls.map(({ prompt }) => prompt.split("\n")[0]);
beforeAll(async () => {
  project = await createProject(() => ANSWER);
  await project.serve();
  await project.write("team.yaml", TEAM);
  await project.write("edited.yaml", TEAM.replace("Finish.", "Conclude."));
  source = (await project.json("run", "team.yaml", "--input", "topic=tea")).id;
  await project.consort("export", "run", source, "--out", "run.json");
});
afterAll(() => project.close());
beforeEach(() => {
  project.provider.calls.length = 0;
  project.provider.respond = () => ANSWER;
});

test("only the edited node is called, with the source's inputs, and each view says what was reused", async () => {
  const { code, stderr } = await project.consort("run", "edited.yaml", "--reuse", source);
  expect([code, sent()]).toEqual([0, ["Conclude."]]);
  expect(stderr).toContain("second: completed (reused)\n");
  expect(stderr).toContain("third: completed (1 call, ");
  expect(stderr).toMatch(
    new RegExp(`Run completed: 1 call, .*\nReused 2 turns of ${source}, saving 2 calls, 30 tokens, \\$0\\.0`),
  );

  const id = runIdIn(stderr);
  expect((await project.consort("show", id)).stdout).toMatch(/^Reused +2 turns of .*\n\nfirst +completed +reused\n/m);
  const { stdout: node } = await project.consort("show", id, "first");
  expect(node).toMatch(new RegExp(`^Reused +1 turn of ${source}, saving 1 call`, "m"));
  expect(node).toMatch(/^── Attempt 1, .* · reused$/m);
});

test("--from runs a node and what follows it afresh, and a given input replaces the source's", async () => {
  await project.consort("run", "team.yaml", "--reuse", source, "--from", "second");
  await project.consort("run", "team.yaml", "--reuse", "run.json", "--input", "topic=jam");
  expect(sent()).toEqual(["Go on.", "Finish.", "Begin on jam."]);
});

test("a failed run names the command that reuses it, with its file and --model, and that command works", async () => {
  project.provider.respond = ({ prompt }) => (prompt.startsWith("Finish") ? { error: { status: 400 } } : "ok");
  await project.write("my team.yaml", TEAM);
  const { stderr } = await project.consort("run", "my team.yaml", "--input", "topic=x", "--model", "openai/m");
  const id = runIdIn(stderr);
  expect(stderr).toMatch(new RegExp(`consort resume ${id}\nThat keeps the old prompts`));
  expect(stderr).toContain(`consort run 'my team.yaml' --reuse ${id} --model openai/m\n`);
  expect((await project.consort("show", id)).stderr).toContain(`consort run FILE --reuse ${id}\n`);

  const replay = await project.consort("run", "team.yaml", "--reuse", id, "--model", "openai/m", "--strict");
  expect([replay.code, replay.stderr]).toEqual([1, expect.stringContaining("ended in the same way")]);
  expect(replay.stderr).not.toMatch(/resume|sweep/);

  project.provider.calls.length = 0;
  const mended = await project.consort("run", "edited.yaml", "--reuse", id, "--model", "openai/m");
  expect([mended.code, sent()]).toEqual([0, ["Conclude."]]);
});

test("scripted answers stay labelled when reused, and never stand in for a model's", async () => {
  await script(project, [{ reply: "Canned." }]);
  const dry = ["--model", "dry/any"];
  const { id } = await project.json("run", "team.yaml", "--input", "topic=tea", ...dry);
  const again = await project.consort("run", "team.yaml", "--reuse", id, ...dry);
  expect(again.stderr).toMatch(/Reused 3 turns.*\nScripted/);
  expect((await project.consort("show", runIdIn(again.stderr), "first")).stdout).toContain("Scripted");

  const real = await project.consort("run", "team.yaml", "--reuse", id);
  expect([real.stdout, sent().length]).toEqual([ANSWER, 3]);
  expect(real.stderr).toContain(`Reused no turn of ${id}`);
  expect(real.stderr).not.toContain("Scripted");
});

describe("in an empty folder with no key", () => {
  const replay = (file: string, from = "run.json") =>
    project.start(["run", file, "--reuse", from, "--strict", "--data", "empty"], {
      env: { OPENAI_API_KEY: undefined, OPENAI_BASE_URL: undefined },
    }).done;

  test("an export replays byte for byte, and nothing is called or published", async () => {
    const { code, stdout, stderr } = await replay("team.yaml");
    expect({ code, stdout, sent: sent() }).toEqual({ code: 0, stdout: ANSWER, sent: [] });
    expect(stderr).toContain(`Reused 3 turns of the export of ${source}`);
    expect((await project.json("protocols", "--data", "empty")).items).toEqual([]);
  });

  test("after an edit, --strict exits 1 and shows the first difference", async () => {
    const { code, stdout, stderr } = await replay("edited.yaml");
    expect({ code, stdout, sent: sent() }).toEqual({ code: 1, stdout: "", sent: [] });
    expect(stderr).toContain(
      "\nreplay_differs: third differs in its prompt, at line 1:\n  was: Finish.\n  now: Conclude.\n",
    );
    expect(stderr).toContain("consort run edited.yaml --reuse run.json --data empty\n");
    expect(stderr).not.toContain("resume");
  });

  test("a problem is located in the file", async () => {
    await project.write("broken.yaml", TEAM.replace("Go on.", '"{{input.topik}}"'));
    expect((await replay("broken.yaml")).stderr).toMatch(/^broken\.yaml:6:\d+: nodes\.second\.prompt: /);
  });

  test("an export survives a byte order mark and CRLF, and one that is damaged is refused by name", async () => {
    const text = await readFile(join(project.cwd, "run.json"), "utf8");
    await project.write("bom.json", `\uFEFF${JSON.stringify(JSON.parse(text), null, 2).replaceAll("\n", "\r\n")}`);
    expect(await replay("team.yaml", "bom.json")).toMatchObject({ code: 0, stdout: ANSWER });

    await project.write("wide.json", Buffer.from(`\uFEFF${text}`, "utf16le"));
    expect((await replay("team.yaml", "wide.json")).stderr).toContain("wide.json: is not UTF-8 text");
    await project.write("cut.json", text.slice(0, 300));
    expect(await replay("team.yaml", "cut.json")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^--reuse cut\.json: /),
    });
  });
});

test.each([
  [["--strict"], 2, "--strict needs --reuse"],
  [["--from", "first"], 2, "--from needs --reuse"],
  [["--reuse", "run.json", "--strict", "--from", "first"], 2, "cannot be used with option '--from"],
  [["--reuse", "run.json", "--strict", "--detach"], 2, "cannot be used with option '--detach"],
  [["--reuse", "run.json", "--thread", "t"], 2, "cannot be used with option '--thread"],
  [["--watch", "--detach"], 2, "cannot be used with option '--detach"],
  [["--watch", "--json"], 2, "can't be used with --watch"],
  [["--reuse", "absent.json"], 1, "absent.json: no such file. --reuse takes a run's id"],
  [["--reuse", "run.json", "--from", "secnod"], 1, "--from: "],
  [["--reuse", "run_absent", "--watch"], 1, "run_absent"],
])("run with %j is refused", async (flags, code, message) => {
  const result = await project.consort("run", "team.yaml", ...flags);
  expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect(sent()).toEqual([]);
});

test("an export that fails leaves the earlier file, and none is written over a folder", async () => {
  const other = await createProject();
  onTestFinished(() => other.close());
  await other.write("kept.json", "earlier");
  expect((await other.consort("export", "run", "run_absent", "--out", "kept.json")).code).toBe(1);
  expect(await readFile(join(other.cwd, "kept.json"), "utf8")).toBe("earlier");

  const refused = await project.consort("export", "run", source, "--out", other.cwd);
  expect(refused.stderr).toContain("is a folder, a pipe or a device");
  expect((await readdir(other.cwd)).sort()).toEqual([".consort", "chain.yaml", "kept.json"]);
});

test.each([
  ["a lost connection", 1],
  ["Ctrl-C", 130],
])("an export cut short by %s leaves the earlier file and nothing else", async (cause, code) => {
  const server = createServer((request, response) => {
    if (request.url === "/file") response.writeHead(200, { "content-length": 100 }).write("{");
    else response.setHeader("content-type", "application/json").end(JSON.stringify({ url: `${url}/file`, bytes: 100 }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await project.write("cut-short.json", "earlier");
  const files = async () => (await readdir(project.cwd)).filter((name) => name.startsWith("cut-short"));

  const env = { CONSORT_URL: url, CONSORT_API_KEY: "dummy" };
  const { child, done } = project.start(["export", "run", source, "--out", "cut-short.json"], { env });
  await expect.poll(files).toHaveLength(2);
  if (cause === "Ctrl-C") child.kill("SIGINT");
  else server.closeAllConnections();
  expect((await done).code).toBe(code);
  expect(await files()).toEqual(["cut-short.json"]);
  expect(await readFile(join(project.cwd, "cut-short.json"), "utf8")).toBe("earlier");
});
