import { expect, test } from "vitest";
import { stringify } from "yaml";
import { chain } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();

const YAML = { headers: { "content-type": "application/yaml" } };
const saying = (name: string, prompt: string) => ({ name, model: "fake/model", nodes: { a: { prompt } } });
const publish = (protocol: { name: string }, live?: boolean) =>
  api.ok("POST", `/v1/protocols/${protocol.name}/revisions`, { protocol, live });

async function promptOfRun(request: object) {
  const run = await api.wait((await api.ok("POST", "/v1/runs", request)).id);
  return (await api.node(run.id, "a")).prompt;
}

test("a half-wired draft is kept, comments and all, with its problems by line, and can't be published", async () => {
  const source = "# mine\nname: half\nmodel: fake/model\nnodes:\n  a: { prompt: '{{previous}}' }\n";
  const put = await api.ok("PUT", "/v1/protocols/half", source, YAML);

  expect(put).toMatchObject({ source, live: null, problems: [{ path: "nodes.a.prompt", line: 5 }] });
  expect(await api.get("/v1/protocols/half")).toEqual(put);
  const refused = await api.send("POST", "/v1/protocols/half/revisions");
  expect([refused.status, refused.body.errors]).toEqual([422, put.problems]);
  expect((await api.send("POST", "/v1/runs", { protocol: "half" })).status).toBe(409);
});

test("runs use the live revision, whatever the draft says, and live can be rolled back", async () => {
  await api.ok("PUT", "/v1/protocols/roll", saying("roll", "one"));
  expect(await api.ok("POST", "/v1/protocols/roll/revisions")).toMatchObject({ revision: 1, live: true });
  await api.ok("PUT", "/v1/protocols/roll", saying("roll", "two"));
  expect(await promptOfRun({ protocol: "roll" })).toBe("one");

  await api.ok("POST", "/v1/protocols/roll/revisions");
  expect(await promptOfRun({ protocol: "roll" })).toBe("two");
  await api.ok("PUT", "/v1/protocols/roll/live", { revision: 1 });
  expect(await promptOfRun({ protocol: "roll" })).toBe("one");
  expect(await api.list("/v1/protocols/roll/revisions?limit=1")).toMatchObject([
    { revision: 2, live: false },
    { revision: 1, live: true, createdBy: { type: "key", id: "admin" } },
  ]);
  expect((await api.send("PUT", "/v1/protocols/roll/live", { revision: 3 })).status).toBe(404);
});

test("publishing a document with live: false moves neither the draft nor live", async () => {
  await api.ok("PUT", "/v1/protocols/aside", saying("aside", "draft"));
  await api.ok("POST", "/v1/protocols/aside/revisions");
  const { revision } = await publish(saying("aside", "trial"), false);

  expect(await api.get("/v1/protocols/aside")).toMatchObject({ live: 1, draft: saying("aside", "draft") });
  expect(await promptOfRun({ protocol: "aside", revision })).toBe("trial");
});

test("the same content is the same revision: earlier, spelled another way, or published at once", async () => {
  const numbers = [];
  for (const prompt of ["x", "y", "z", "x", "y"]) numbers.push((await publish(saying("same", prompt))).revision);
  expect(numbers).toEqual([1, 2, 3, 1, 2]);
  expect((await publish({ strategy: "sequential", edges: [], ...saying("same", "z") })).revision).toBe(3);

  const prompts = ["p", "q", "p", "r", "q", "p"];
  const raced = await Promise.all(prompts.map(async (prompt) => (await publish(saying("same", prompt))).revision));
  expect(raced.map((revision) => raced.indexOf(revision))).toEqual([0, 1, 0, 3, 1, 0]);
  expect(await api.list("/v1/protocols/same/revisions")).toHaveLength(6);
});

test("deleting a protocol leaves its runs readable and resumable", async () => {
  fake.respond = () => ({ error: { status: 400 } });
  const run = await api.run(chain(["a"]));
  expect((await api.send("DELETE", `/v1/protocols/${run.protocol}`)).status).toBe(204);
  expect((await api.send("GET", `/v1/protocols/${run.protocol}/revisions/1`)).status).toBe(404);

  fake.respond = () => "ok";
  expect((await api.resume(run.id)).status).toBe("completed");
  expect((await api.get(`/v1/runs/${run.id}/spec`)).protocol.name).toBe(run.protocol);
});

const guarded = { name: "guarded", model: "fake/model", ...chain(["a", "b", "c"]) };
const bomb = ["a0: &a0 [x, x]", ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)];
const publishing = (change: object) => ["POST", "/revisions", { protocol: { ...guarded, ...change } }];

test.each([
  ["a misspelt key", ["PUT", "", stringify({ ...guarded, stratgy: "pipeline" }), YAML], 422, /stratgy.*"strategy"/],
  ["a misspelt key, published", publishing(chain(["a"], { a: { promt: "x" } })), 422, /nodes\.a\.promt.*"prompt"/],
  [
    "a fork in a chain",
    publishing({
      edges: [
        ["a", "b"],
        ["a", "c"],
      ],
    }),
    422,
    /\ba\b.*\bb\b.*\bc\b/,
  ],
  [
    "a reference to a later node",
    publishing(chain(["a", "b"], { a: { prompt: "{{node:b}}" } })),
    422,
    /nodes\.a\.prompt/,
  ],
  ["an unknown connection", publishing({ model: "nowhere/model" }), 422, /nowhere/],
  ["another name than the URL's", publishing({ name: "other" }), 422, /other.*guarded/],
  ["a YAML alias bomb", ["PUT", "", bomb.join("\n"), YAML], 422, /alias/i],
  ["a 3 MB body", ["PUT", "", { ...guarded, pad: "x".repeat(3 * 1024 * 1024) }], 413, /2 MB/],
  ["deep nesting", ["POST", "/revisions", `{"protocol":${"[".repeat(50_000)}${"]".repeat(50_000)}}`], 422, /nest|deep/],
  ["broken JSON", ["POST", "/revisions", '{"protocol": '], 400, /not valid JSON/],
  ["bytes that aren't UTF-8", ["PUT", "", new Uint8Array([0x6e, 0xe9, 0x3a]), YAML], 400, /UTF-8/],
])("%s gets a specific refusal, and changes nothing", async (_, [method, suffix, body, options], status, cause) => {
  await api.ok("PUT", "/v1/protocols/guarded", guarded);
  await api.ok("POST", "/v1/protocols/guarded/revisions");
  const state = async () => [await api.get("/v1/protocols/guarded"), await api.list("/v1/protocols/guarded/revisions")];
  const before = await state();

  const reply = await api.send(method, `/v1/protocols/guarded${suffix}`, body, options);

  expect(reply.headers.get("content-type")).toBe("application/problem+json");
  expect(reply.body).toMatchObject({ status, detail: expect.stringMatching(cause) });
  expect(reply.status).toBe(status);
  expect(await state()).toEqual(before);
});

test("publishing reports every fault at once, and a refused new protocol leaves no trace", async () => {
  const protocol = {
    name: "faulty",
    model: "nowhere/model",
    ...chain(["a", "b"], { a: { prompt: "{{node:b}}", lable: "A" }, b: { system: "{{node:a.rows}}" } }),
  };
  const { body } = await api.send("POST", "/v1/protocols/faulty/revisions", { protocol });

  expect(body.errors.map((error) => error.path).sort()).toEqual([
    "model",
    "nodes.a.lable",
    "nodes.a.prompt",
    "nodes.b.system",
  ]);
  expect((await api.ok("POST", "/v1/protocols/faulty/check", protocol)).problems).toMatchObject(body.errors);
  expect((await api.list("/v1/protocols?limit=2")).map((item) => item.name)).not.toContain("faulty");
});

test("a preview refuses an unknown node and an input that a run would refuse", async () => {
  const name = await api.publish({ inputs: { n: { type: "integer" } }, nodes: { a: { prompt: "{{input.n}}" } } });
  const preview = async (body: object) => (await api.send("POST", `/v1/protocols/${name}/preview`, body)).body;

  expect((await preview({ node: "a" })).prompt).toBe('<input "n">');
  expect((await preview({ node: "z" })).errors).toMatchObject([{ path: "node" }]);
  expect((await preview({ node: "a", input: { n: "one" } })).errors).toMatchObject([{ path: "input.n" }]);
});
