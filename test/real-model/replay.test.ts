import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../support/cli.ts";
import { startLlamaServer } from "./lane/llama-server.ts";
import { on, useRealModel } from "./lane/world.ts";

const world = useRealModel(startLlamaServer, { chat: { type: "openai-compatible" } });

const team = (ask: string) =>
  JSON.stringify({
    name: "replayed",
    // Sampled, so that a second call would hardly give the same text.
    ...on("chat", { temperature: 1 }),
    inputs: { thing: "string" },
    nodes: { namer: { prompt: "Name the colour of {{input.thing}}." }, writer: { prompt: ask } },
    edges: [["namer", "writer"]],
  });

test("an exported run replays byte for byte in an empty folder with the model stopped, until an edit", async () => {
  const cwd = await mkdtemp(join(tmpdir(), "consort-replay-"));
  onTestFinished(() => rm(cwd, { recursive: true, force: true }));
  const { url, apiKey } = world.consort();
  const served = (...args: string[]) => cli(args, { cwd, env: { CONSORT_URL: url, CONSORT_API_KEY: apiKey } });
  const offline = (...args: string[]) => cli(args, { cwd });
  const recordOf = async (consort: typeof served, ...args: string[]) => {
    const { code, stdout, stderr } = await consort("run", "team.json", ...args);
    expect(code, stderr).toBe(0);
    const [id] = /run_\w+/.exec(stderr);
    const nodes = [];
    for (const node of ["namer", "writer"]) {
      const { system, prompt, output, scripted } = JSON.parse((await consort("show", id, node, "--json")).stdout);
      nodes.push({ system, prompt, output, scripted });
    }
    return { id, stdout, nodes };
  };

  await writeFile(join(cwd, "team.json"), team("Name a fruit of that colour."));
  const real = await recordOf(served, "--input", "thing=the sky");
  expect(real.stdout).toMatch(/\S/);
  expect(real.nodes[1].prompt).toContain(real.nodes[0].output.trim());
  expect((await served("export", "run", real.id, "--out", "run.json")).code).toBe(0);
  await world.server().close();

  const strict = ["--reuse", "run.json", "--strict"];
  expect(await recordOf(offline, ...strict)).toEqual({ ...real, id: expect.not.stringMatching(real.id) });

  await writeFile(join(cwd, "team.json"), team("Name a flower of that colour."));
  const edited = await offline("run", "team.json", ...strict);
  expect(edited).toMatchObject({ code: 1, stdout: "" });
  expect(edited.stderr).toMatch(/writer.*replay_differs.*Name a fruit.*Name a flower/s);
});
