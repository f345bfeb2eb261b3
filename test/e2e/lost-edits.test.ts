import { describe, expect, test } from "vitest";
import { stories } from "../support/backlogs.ts";
import { chain } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api } = useWorld();

const tagOf = (reply: { headers: Headers }) => reply.headers.get("etag");
const matching = (etag: string) => ({ headers: { "if-match": etag } });
const CREATING = { headers: { "if-none-match": "*" } };
const saying = (name: string, prompt: string) => ({ name, model: "fake/model", nodes: { a: { prompt } } });
const EDITS = ["one", "two", "three", "four", "five", "six"];

const RESOURCES = {
  protocols: { body: saying, textOf: ({ draft }) => draft.nodes.a.prompt },
  backlogs: {
    body: (name: string, text: string) => ({ name, model: "fake/model", stories: stories(text) }),
    textOf: (backlog) => backlog.stories[0].key,
  },
  experiments: {
    body: (_name: string, text: string) => ({
      protocol: "studied",
      factors: { wording: { levels: { first: "Go", second: text }, bind: ["nodes.a.prompt"] } },
    }),
    textOf: ({ definition }) => EDITS.find((text) => JSON.stringify(definition).includes(`"${text}"`)),
  },
};

describe.each(Object.entries(RESOURCES))("%s", (kind, { body, textOf }) => {
  async function resource(name: string) {
    await api.publish({ ...chain(["a"]), name: "studied" });
    const path = `/v1/${kind}/${name}`;
    return { path, put: (text: string, options?: object) => api.send("PUT", path, body(name, text), options) };
  }

  test.each(["saves", "creations"])("of simultaneous %s, one is stored and the rest are told", async (name) => {
    const { path, put } = await resource(name);
    const condition = name === "saves" ? matching(tagOf(await put("start"))) : CREATING;
    const replies = await Promise.all(EDITS.map((text) => put(text, condition)));

    expect(replies.map(({ status }) => status).sort()).toEqual([200, 412, 412, 412, 412, 412]);
    const winner = replies.findIndex(({ status }) => status === 200);
    const read = await api.send("GET", path);
    expect(textOf(read.body)).toBe(EDITS[winner]);
    expect(tagOf(read)).toBe(tagOf(replies[winner]));
  });

  test("a save can be repeated after a lost reply, and one with no If-Match replaces anything", async () => {
    const { path, put } = await resource("repeated");
    const first = matching(tagOf(await put("start")));
    const etag = tagOf(await put("one", first));
    const again = await put("one", first);
    expect([again.status, tagOf(again)]).toEqual([200, etag]);
    expect((await put("two", first)).body.detail).toMatch(/^Someone else has changed the \w+ "repeated"/);
    expect((await put("three")).status).toBe(200);
    expect(textOf(await api.get(path))).toBe("three");
  });

  test("If-Match creates nothing", async () => {
    const { path, put } = await resource("missing");
    expect((await put("one", matching("*"))).status).toBe(412);
    expect((await api.send("GET", path)).status).toBe(404);
  });
});

test("If-Match takes a list or *, never a weak tag, and a tag without its quotes is named as such", async () => {
  const put = (text: string, tags: string) =>
    api.send("PUT", "/v1/protocols/forms", saying("forms", text), matching(tags));
  const etag = tagOf(await api.send("PUT", "/v1/protocols/forms", saying("forms", "start")));
  expect((await put("one", `W/${etag}`)).status).toBe(412);
  expect((await put("one", etag.slice(1, -1))).body.errors).toEqual([
    { path: "If-Match", message: expect.stringContaining("with its quotes") },
  ]);
  expect((await put("one", `"other", ${etag}`)).status).toBe(200);
  expect((await put("two", "*")).status).toBe(200);
});

test("a draft that someone has changed since it was read is neither published nor deleted", async () => {
  const path = "/v1/protocols/seen";
  const seen = matching(tagOf(await api.send("PUT", path, saying("seen", "mine"))));
  const theirs = await api.send("PUT", path, saying("seen", "theirs"));

  for (const body of [{}, { protocol: saying("seen", "mine") }])
    expect((await api.send("POST", `${path}/revisions`, body, seen)).status).toBe(412);
  expect((await api.send("DELETE", path, undefined, seen)).status).toBe(412);
  expect([await api.get(path), await api.list(`${path}/revisions`)]).toEqual([theirs.body, []]);

  const published = await api.send("POST", `${path}/revisions`, {}, matching(tagOf(theirs)));
  expect((await api.send("DELETE", path, undefined, matching(tagOf(published)))).status).toBe(204);
});

test("of simultaneous releases one goes live, and a rollback from before it is refused", async () => {
  const path = "/v1/protocols/raced";
  const publish = (text: string, options?: object, live = true) =>
    api.send("POST", `${path}/revisions`, { protocol: saying("raced", text), live }, options);
  const seen = matching(tagOf(await publish("start")));
  // A trial overwrites nothing, and so holds nobody up.
  await publish("trial", {}, false);
  const replies = await Promise.all(EDITS.map((text) => publish(text, seen)));

  expect(replies.map(({ status }) => status).sort()).toEqual([201, 412, 412, 412, 412, 412]);
  const won = replies.find(({ status }) => status === 201);
  expect((await api.send("PUT", `${path}/live`, { revision: 1 }, seen)).status).toBe(412);
  expect((await api.get(path)).live).toBe(won.body.revision);
  expect(await api.ok("PUT", `${path}/live`, { revision: 1 }, matching(tagOf(won)))).toMatchObject({ live: true });
});
