import { rename } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { AS_TERMINAL, createProject, heldReply, type Project } from "./project.ts";

let project: Project;
const sent = () => project.provider.calls.map(({ prompt }) => prompt.split("\n")[0]);
beforeAll(async () => {
  project = await createProject();
  await project.serve();
});
afterAll(() => project.close());
beforeEach(() => {
  project.provider.calls.length = 0;
  project.provider.respond = ({ prompt }) => {
    if (prompt.startsWith("Hang")) return { hang: true };
    return prompt.startsWith("Fail") ? { error: { status: 400 } } : `re ${prompt.split("\n")[0]}`;
  };
});

/** A chain of agents with these prompts. */
function chain(prompts: string[], more: object = {}): string {
  const nodes = Object.fromEntries(prompts.map((prompt, index) => [`n${index + 1}`, { prompt }]));
  return JSON.stringify({ name: "watched", model: "openai/m", nodes, edges: [Object.keys(nodes)], ...more });
}

const save = (text: string) => project.write("team.yaml", text);

async function watch(text: string, flags: string[] = [], options = {}) {
  await save(text);
  const command = project.start(["run", "team.yaml", "--watch", ...flags], options);
  onTestFinished(() => void command.child.kill("SIGKILL"));
  let rests = 0;
  return {
    ...command,
    /** Until it next says that it is watching. */
    async rested() {
      rests++;
      await expect.poll(() => command.output.stderr.split("Watching ").length - 1).toBe(rests);
    },
  };
}

test("each save reruns what it changed, by rename too; a bad save is reported; Ctrl-C ends it", async () => {
  const { rested, output, child, done } = await watch(chain(["A", "B"]));
  await rested();
  for (const prompt of ["C", "D"]) {
    await project.write("team.tmp", chain(["A", prompt]));
    await rename(join(project.cwd, "team.tmp"), join(project.cwd, "team.yaml"));
    await rested();
  }
  await save(chain(["A", "{{input.absent}}"]));
  await rested();
  expect(output.stderr).toMatch(/team\.yaml:1:\d+: nodes\.n2\.prompt: /);
  await save(chain(["A", "E"]));
  await rested();

  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 130, stdout: "re B\nre C\nre D\nre E\n" });
  expect(sent()).toEqual(["A", "B", "C", "D", "E"]);
});

test("a save during a run cancels it, and keeps what it had finished", async () => {
  const { rested, output } = await watch(chain(["A", "Hang"]));
  await expect.poll(sent).toEqual(["A", "Hang"]);
  await save(chain(["A", "B"]));
  await rested();
  expect(sent()).toEqual(["A", "Hang", "B"]);
  expect(output.stderr).toMatch(/Run cancelled.*Run completed/s);
});

test("a save during a run that is invalid, or changes nothing, leaves the run going", async () => {
  const held = heldReply("late");
  project.provider.respond = ({ prompt }) => (prompt === "A" ? held.reply : "done");
  const { output } = await watch(chain(["A", "B"]));
  await expect.poll(sent).toEqual(["A"]);
  await save(chain(["A", "{{input.absent}}"]));
  await expect.poll(() => output.stderr).toContain("Found 1 problem");
  await save(`${chain(["A", "B"])}\n# a comment`);
  await expect.poll(() => output.stderr).toContain("changes nothing");
  held.release();
  await expect.poll(() => output.stdout).toContain("done\n");
  expect(sent()).toEqual(["A", "B"]);
  expect(output.stderr).not.toContain("cancelled");
});

test("a run that fails or is cut short loses none of the turns of the run before it", async () => {
  const { rested, output } = await watch(chain(["A", "B", "C"]));
  await rested();
  await save(chain(["A", "Fail", "C"]));
  await rested();
  expect(output.stderr).toContain("edit the file and save it");
  await save(chain(["Hang", "B", "C"]));
  await expect.poll(sent).toContain("Hang");
  await save(chain(["A", "B", "D"]));
  await rested();
  expect(sent()).toEqual(["A", "B", "C", "Fail", "Hang", "D"]);
});

test("a save of an input file, or of an input's default, is a change", async () => {
  const team = (tone: string) =>
    chain(["{{input.note}}", "Be {{input.tone}}"], {
      inputs: { note: "string", tone: { type: "string", default: tone } },
    });
  await project.write("note.txt", "one");
  const { rested } = await watch(team("kind"), ["--input-file", "note=note.txt"]);
  await rested();
  await save(team("brief"));
  await rested();
  await project.write("note.txt", "two");
  await rested();
  expect(sent()).toEqual(["one", "Be kind", "Be brief", "two", "Be brief"]);
});

test("--from applies to the first run only, and a deleted run is done without", async () => {
  await save(chain(["A", "B", "C"]));
  const { id } = await project.json("run", "team.yaml");
  const { rested } = await watch(chain(["A", "B", "C"]), ["--reuse", id, "--from", "n2"]);
  await rested();
  await save(chain(["A", "B", "D"]));
  await rested();
  expect(sent().slice(3)).toEqual(["B", "C", "D"]);

  await project.consort("delete", "run", (await project.json("runs")).items[0].id);
  await save(chain(["A", "B", "E"]));
  await rested();
  expect(sent().slice(6)).toEqual(["A", "B", "E"]);
});

test("a save withdraws the question at the terminal, and the answer goes to the new version's", async () => {
  const form = (prompt: string) =>
    JSON.stringify({ name: "asks", nodes: { who: { type: "person", prompt, output: { name: "string" } } } });
  const terminal = { input: null, env: { NODE_OPTIONS: AS_TERMINAL, NO_COLOR: "1" } };
  const { rested, output, child } = await watch(form("Old question?"), [], terminal);
  await expect.poll(() => output.stderr).toContain("Old question?");
  await save(form("New question?"));
  await expect.poll(() => output.stderr).toMatch(/Run cancelled.*New question\?/s);
  child.stdin.write("Ada\n");
  await rested();
  expect(output.stdout).toContain("Ada");
  expect((await project.json("inbox")).requests).toEqual([]);
});

test("Ctrl-C during a run cancels it and ends the watch", async () => {
  const { child, done } = await watch(chain(["A", "Hang"]));
  await expect.poll(sent).toContain("Hang");
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
  expect((await project.json("runs")).items[0].status).toBe("cancelled");
});
