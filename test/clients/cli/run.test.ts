import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { CHAIN, createProject, type Project, runIdIn } from "./project.ts";

let project: Project;
beforeAll(async () => {
  project = await createProject();
  await project.serve();
});
afterAll(() => project.close());
beforeEach(() => {
  project.provider.calls.length = 0;
  project.provider.respond = () => "ok";
});

test("a pipe gets the answer byte for byte, and progress goes to stderr", async () => {
  const answer = "né \u001b[2J\r\n終";
  project.provider.respond = () => answer;
  const { code, stdout, stderr } = await project.consort("run", "chain.yaml");
  expect({ code, stdout }).toEqual({ code: 0, stdout: answer });
  expect(stderr).toMatch(/second: completed \(1 call, 10 in, 5 out, \$0\.0000\d+\)/);
  expect(stderr).not.toContain("Scripted");
});

test("running a file leaves the live revision where it was, and rollback moves it", async () => {
  await project.write("live.yaml", CHAIN.replace("chain", "live"));
  await project.consort("publish", "live.yaml");
  const run = await project.json("run", "live.yaml", "--model", "openai/other");
  expect(run).toMatchObject({ status: "completed", revision: 2 });
  expect((await project.json("protocols")).items).toContainEqual(expect.objectContaining({ name: "live", live: 1 }));
  expect((await project.consort("revisions", "live")).stdout).toMatch(/2 +trial.*\n1 +live/);
  expect((await project.consort("revisions", "live", "2")).stdout).toContain("+model: openai/other");
  expect((await project.consort("whoami")).stdout).toBe("admin (admin): admin\n");
  expect(await project.json("rollback", "live", "2")).toMatchObject({ revision: 2, live: true });
});

test("inputs are converted by their declared type, and strings stay as typed", async () => {
  await project.write("note.txt", "from a file");
  await project.write(
    "typed.yaml",
    `{ name: typed, model: openai/m, inputs: { code: string, n: int, note: string },
       nodes: { a: { prompt: "{{input.code}}|{{input.n}}|{{input.note}}" } } }`,
  );
  const inputs = ["--input", "code=007=x", "--input", "n=007", "--input-file", "note=note.txt"];
  const { stderr } = await project.consort("run", "typed.yaml", ...inputs);
  expect(project.provider.calls[0]?.prompt).toBe("007=x|7|from a file");
  expect(stderr).toContain("cost unknown");
  expect(stderr).not.toContain("$0");

  const refused = await project.consort("run", "typed.yaml", "--input", "n=many");
  expect(refused.code).toBe(1);
  expect(refused.stderr).toContain("--input code: is required\n--input n: must be a whole number");
});

test("a dry run reaches no provider, and is labelled as scripted wherever it is shown", async () => {
  await project.write("rules.yaml", `- reply: '{"approved": true}'`);
  await project.write(
    "own.yaml",
    `{ name: own, nodes: { a: { prompt: Go., model: openai/a, critic: { model: openai/b } } } }`,
  );
  await project.consort("connection", "add", "dry", "--type", "scripted", "--rules", "rules.yaml");
  const { code, stderr } = await project.consort("run", "own.yaml", "--model", "dry/any", "--tag", "kind:dry:run");
  expect(code).toBe(0);
  expect(project.provider.calls).toEqual([]);
  expect(stderr).toContain("Scripted");
  expect((await project.consort("show", runIdIn(stderr))).stdout).toContain("Scripted");
  expect((await project.consort("runs", "--tag", "kind:dry:run")).stdout).toMatch(/^RUN.*\n.*\(scripted\).*\n$/);
});

test("an answer of fields alone is printed as JSON, and caveats go to stderr", async () => {
  const replies = ["Three.", '{"n": 3}', '```json\n{"n": 4}\n```'];
  project.provider.respond = () => replies.shift() ?? "";
  await project.write(
    "fields.yaml",
    "{ name: f, model: openai/m, nodes: { a: { output: { n: int } }, b: { output: { n: int } } }, edges: [[a, b]] }",
  );
  const { stdout, stderr } = await project.consort("run", "fields.yaml");
  expect(JSON.parse(stdout)).toEqual({ n: 4 });
  expect(stderr).toContain("warning: a: ");
});

test("a paused run exits 3 with its cause and a command that finishes it", async () => {
  project.provider.respond = ({ prompt }) => (prompt.startsWith("Finish") ? { error: { status: 401 } } : "ok");
  const { code, stdout, stderr } = await project.consort("--data", ".consort", "run", "chain.yaml");
  expect({ code, stdout }).toEqual({ code: 3, stdout: "" });
  expect(stderr).toContain("bad_credentials");
  expect(stderr).toContain(`consort resume ${runIdIn(stderr)} --data .consort\n`);

  project.provider.respond = () => "done";
  expect(await project.consort("resume", runIdIn(stderr))).toMatchObject({ code: 0, stdout: "done" });
});

test("a failed run exits 1, shows its fault, and can be deleted", async () => {
  project.provider.respond = () => ({ error: { status: 400, message: "No such model" } });
  const { code, stderr } = await project.consort("run", "chain.yaml");
  const id = runIdIn(stderr);
  expect(code).toBe(1);
  expect(stderr).toContain(`consort show ${id} first`);
  expect((await project.consort("show", id, "first")).stdout).toContain("No such model");

  await project.consort("delete", "run", id);
  expect(await project.json("show", id)).toMatchObject({ status: 404 });
});

test("Ctrl-C cancels the run and exits 130, even when npm repeats the signal", async () => {
  project.provider.respond = () => ({ hang: true });
  const { child, done } = project.start(["run", "chain.yaml", "--json"]);
  await expect.poll(() => project.provider.calls.length).toBe(1);
  child.kill("SIGINT");
  child.kill("SIGINT");
  const { code, stdout } = await done;
  expect(code).toBe(130);
  expect(JSON.parse(stdout).status).toBe("cancelled");
});

test("a reader that closes the pipe causes no error", async () => {
  const { child, done } = project.start(["run", "chain.yaml"]);
  child.stdout.destroy();
  const { code, stderr } = await done;
  expect(code).toBe(0);
  expect(stderr).not.toContain("EPIPE");
});
