import { readdir, readFile } from "node:fs/promises";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { statusesOf } from "../support/api.ts";
import { addDataset } from "../support/datasets.ts";
import { useWorld } from "../support/world.ts";

const { api } = useWorld();

const read = async (name: string, file: string) => parse(await readFile(`examples/${name}/${file}`, "utf8"));
const names = await readdir("examples");

beforeAll(async () =>
  addDataset(api, "penguins", await readFile("examples/penguins/penguins.csv"), {
    target: "species",
    split: { testSize: 0.3 },
  }),
);

test("there is an example of each strategy", async () => {
  const strategies = await Promise.all(
    names.map(async (name) => (await read(name, "protocol.yaml")).strategy ?? "sequential"),
  );
  expect(new Set(strategies)).toEqual(new Set(["sequential", "pipeline", "supervisor", "peer"]));
});

test.each(names)("%s runs on its scripted rules, and every node has its say", async (name) => {
  const protocol = await read(name, "protocol.yaml");
  const rules = (await read(name, "rules.yaml")).map(({ delayMs: _, ...rule }) => rule);
  await api.ok("PUT", `/v1/connections/${name}`, { type: "scripted", rules });
  const required = Object.entries(protocol.inputs ?? {}).filter(([, input]) => input.default === undefined);
  const run = await api.run(
    { ...protocol, model: `${name}/any` },
    Object.fromEntries(required.map(([key]) => [key, "Some text."])),
  );

  const steps = await Promise.all(Object.keys(run.nodes).map((id) => api.steps(run.id, id)));
  expect(steps.flat().filter((step) => step.isError)).toEqual([]);
  expect(run).toMatchObject({ status: "completed", scripted: true });
  expect(new Set(Object.values(statusesOf(run)))).toEqual(new Set(["completed"]));
});

test("the README's experiment is valid on its protocol", async () => {
  const readme = (await readFile("README.md", "utf8")).replaceAll("openai/", "fake/");
  const [protocol, { experiment }] = [...readme.matchAll(/```yaml\n(.*?)```/gs)].map(([, source]) => parse(source));
  const name = await api.publish(protocol);
  expect((await api.ok("PUT", `/v1/experiments/${name}`, { ...experiment, protocol: name })).pending).toBe(40);
});

test("the README's protocol is valid", async () => {
  const [, source] = /```yaml\n(.*?)```/s.exec(await readFile("README.md", "utf8"));
  const protocol = { ...parse(source), model: "fake/model" };
  expect(await api.ok("POST", `/v1/protocols/${protocol.name}/check`, protocol)).toEqual({
    problems: [],
    warnings: [],
  });
});
