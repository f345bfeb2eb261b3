import { expect, test } from "vitest";
import { calling, finish, putBacklog, stories, write } from "../support/backlogs.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();

const HOSTILE = [
  "../up",
  "/etc/passwd",
  "a/../../up",
  "a\\b",
  "C:up",
  ".git/hooks/x",
  "a/.GIT./x",
  "a\0b",
  "a//b",
  "%2e",
];
const use = (name: string, given: object) => ({ name, arguments: given });
const edit = (path: string, oldText: string, newText: string) => use("edit_file", { path, oldText, newText });

/** Has a story make these calls in one reply, and gives what it was told. */
async function resultsOf(backlog, ...calls) {
  fake.respond = ({ toolResults }) => (toolResults.length === 0 ? calling(...calls) : calling(finish("done")));
  expect((await backlog.run()).status).toBe("completed");
  return fake.calls[1].toolResults.map(({ text }) => text);
}

test("the file tools build on each other, and a commit records what they changed", async () => {
  const backlog = await putBacklog(api, { stories: stories("a") });
  const long = `${"x".repeat(15_999)}😀 end`;
  const { commit } = await backlog.upload({ "src/a.ts": "one two two", "srcs.md": "old", "long.txt": long });
  const results = await resultsOf(
    backlog,
    edit("./src/a.ts", "one", "$& 1"),
    edit("src/a.ts", "two", "2"),
    edit("src/a.ts", "three", "3"),
    use("read_file", { path: "src/a.ts" }),
    write("src/constructor", ""),
    use("list_files", { path: "src/" }),
    use("delete_file", { path: "srcs.md" }),
    use("read_file", { path: "srcs.md" }),
    use("read_file", { path: "long.txt" }),
    use("read_file", { path: "long.txt", offset: 15_999 }),
    use("write_file", { path: "b.json", content: { a: 1 } }),
  );
  expect(results).toEqual([
    "Wrote src/a.ts (12 bytes).",
    expect.stringContaining("more than once"),
    expect.stringContaining("does not occur"),
    "$& 1 two two",
    "Wrote src/constructor (0 bytes).",
    "src/a.ts (12 bytes)\nsrc/constructor (0 bytes)",
    "Deleted srcs.md.",
    expect.stringContaining("there is no file"),
    expect.stringMatching(/x\n\[.*offset 15999\]$/),
    "😀 end",
    expect.stringContaining("content: must be"),
  ]);
  expect((await backlog.commits())[0]).toMatchObject({
    parent: commit,
    changes: [
      { path: "src/a.ts", change: "changed" },
      { path: "src/constructor", change: "added" },
      { path: "srcs.md", change: "deleted" },
    ],
  });
  expect(await backlog.read(`srcs.md?commit=${commit}`)).toBe("old");
});

test("an agent can write nothing outside the tree, and no file that is also a folder", async () => {
  const backlog = await putBacklog(api, { stories: stories("a") });
  const refused = [...HOSTILE, "", "ok", "ok/file/under"];
  const [, ...results] = await resultsOf(backlog, ...["ok/file", ...refused].map((path) => write(path, "x")));
  expect(results).toEqual(refused.map(() => expect.stringMatching(/the path must|both a file and a folder/)));
  expect(await backlog.files()).toEqual(["ok/file"]);
});

test("files come back as they were uploaded, as plain text, and the same upload makes no second commit", async () => {
  const backlog = await putBacklog(api, {});
  const files = {
    "1": "\uFEFFa\r\n\0",
    "a b/c+d#e.html": "<script>",
    "a b/c+d#e.html?x=1&y": "?",
    constructor: "",
    "é/日本.md": "😀",
    "x.json": "{ }",
  };
  expect(await backlog.upload(files)).toEqual(await backlog.upload({ ...files, absent: null }));
  expect(await backlog.files("?limit=2")).toEqual(Object.keys(files).sort());
  for (const [path, text] of Object.entries(files)) {
    const escaped = encodeURIComponent(path);
    const inPath = path.includes("?") ? [] : [`files/${escaped}`, `files/${escaped.replaceAll("%2F", "/")}`];
    for (const end of [`file?path=${escaped}`, ...inPath]) {
      const reply = await api.send("GET", `${backlog.path}/${end}`);
      expect([reply.status, reply.text, reply.headers.get("content-type")]).toEqual([
        200,
        // fetch drops a byte order mark as it decodes.
        text.replace("\uFEFF", ""),
        "text/plain; charset=utf-8",
      ]);
    }
  }
  await backlog.upload({ "1": null });
  expect(await backlog.files()).not.toContain("1");
});

test("a faulty upload is refused whole, and a faulty read says why", async () => {
  const backlog = await putBacklog(api, { stories: stories("a") });
  const faulty = [{ big: "x".repeat(1024 * 1024 + 1) }, { half: "\uD800" }, { "ok/under": "x" }, { number: 1 }];
  for (const files of [...HOSTILE.map((path) => ({ [path]: "x" })), { ["__proto__"]: "x" }, ...faulty]) {
    const { body } = await api.send("POST", `${backlog.path}/commits`, { files: { ok: "x", ...files } });
    expect(body).toMatchObject({ status: 422, errors: [{ path: expect.stringMatching(/^files/) }] });
  }
  expect(await backlog.commits()).toEqual([]);

  const commit = "0".repeat(24);
  for (const [path, status] of [
    ["files/absent", 404],
    ["files/..%2F..%2Fup", 422],
    ["files/%E0%A4%A", 422],
    ["file?path=absent", 404],
    ["file?path=..%2Fup", 422],
    ["file", 422],
    ["files?draft=a", 404],
    [`files?commit=${commit}`, 404],
    [`files?commit=${commit}&draft=a`, 422],
    ["files?commit=..%2Fup", 422],
    ["commits?cursor=nonsense", 422],
    ["ledger?cursor=nonsense", 422],
  ]) {
    expect([path, (await api.send("GET", `${backlog.path}/${path}`)).status]).toEqual([path, status]);
  }
});

test.each([
  ["done", {}],
  ["awaiting_operator", { actions: ["Sign it"] }],
])("a finish of %s beside a call that failed is refused, so half a story isn't committed", async (status, more) => {
  const backlog = await putBacklog(api, { stories: stories("a") });
  await backlog.upload({ "index.md": "Pages:" });
  const replies = [
    [write("a.md", "A"), edit("index.md", "pages:", "Pages: a")],
    [edit("index.md", "PAGES:", "Pages: a")],
    [edit("index.md", "Pages:", "Pages: a")],
  ];
  fake.respond = () => calling(...replies[fake.calls.length - 1], finish(status, more));

  expect((await backlog.run()).stories).toMatchObject([{ outcome: status }]);
  expect(fake.calls[1].toolResults.at(-1).text).toContain("edit_file failed");
  expect([await backlog.read("a.md"), await backlog.read("index.md")]).toEqual(["A", "Pages: a"]);
});

test.each([
  ["that has seen the same call fail before", "done", 2],
  ["that is blocked", "blocked", 1],
])("an agent %s may finish beside a call that fails", async (_, status, calls) => {
  const backlog = await putBacklog(api, { stories: stories("a") });
  fake.respond = () => calling(write("a.md", "A"), write("../up", "x"), finish(status));
  await backlog.run();
  expect([(await backlog.journal("a"))[1].finish.status, fake.calls.length]).toEqual([status, calls]);
});
