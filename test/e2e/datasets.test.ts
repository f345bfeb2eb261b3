import { expect, test } from "vitest";
import { knownDatasets, pinDatasets } from "../../lib/protocol/catalog/dataset-pins.ts";
import { sha256 } from "../../lib/store/hash.ts";
import { FOLDERS, PARTITIONS } from "../../lib/store/layout.ts";
import { addDataset, newDataset, upload, waitForVersion } from "../support/datasets.ts";
import { useWorld } from "../support/world.ts";

const { api, deployment, stored } = useWorld();

const MB = 1024 * 1024;
const RAGGED = "a,b\n1,2\n3,4\n5,6,7\n";
const SPLIT = { target: "sick", split: { testSize: 0.3, seed: 7 } };

/** The first row has no age. */
function patients(count: number, firstId = 1) {
  const rows = Array.from({ length: count }, (_, i) => `${firstId + i},${i ? 20 + (i % 50) : ""},${i % 2 ? "a" : "b"}`);
  return `id,age,sick\n${rows.join("\n")}\n`;
}

const status = async (...request: Parameters<typeof api.send>) => (await api.send(...request)).status;
const names = async () => (await api.list("/v1/datasets?limit=2")).map(({ name }) => name);
const uploadsGone = (name: string) =>
  expect
    .poll(
      async () =>
        (
          await deployment()
            .objects(FOLDERS.uploads(name))
            .catch(() => undefined)
        )?.size,
    )
    .toBe(0);

test("an uploaded file becomes a typed, split table, and the upload is removed", async () => {
  const options = { ...SPLIT, idColumn: "id", dictionary: { age: "In years" } };
  const version = await addDataset(api, "cohort", patients(20), options);

  expect(version).toMatchObject({
    name: "cohort",
    version: 1,
    status: "ready",
    error: null,
    rows: 20,
    columns: [
      { name: "id", type: "integer", missing: 0 },
      { name: "age", type: "integer", missing: 1 },
      { name: "sick", type: "string", missing: 0 },
    ],
    split: { train: 14, test: 6, method: "stratified", seed: 7 },
    target: "sick",
    idColumn: "id",
    dictionary: { age: "In years" },
    choices: { format: "csv", delimiter: "," },
  });
  expect(await api.get("/v1/datasets/cohort")).toEqual(version);
  await uploadsGone("cohort");
});

test("both halves can be uploaded", async () => {
  const version = await addDataset(api, "halves", patients(10), { testFile: patients(4, 11), target: "sick" });
  expect(version).toMatchObject({ rows: 14, split: { train: 10, test: 4, method: "uploaded" } });
});

test("read options reach the reader", async () => {
  const options = { fileName: "prices.txt", format: "csv", delimiter: ";", decimal: ",", nullValues: ["?"] };
  const version = await addDataset(api, "prices", "code;price\n1;1,5\n2;?\n", {
    ...options,
    types: { code: "string" },
  });
  expect(version.columns).toEqual([
    { name: "code", type: "string", missing: 0 },
    { name: "price", type: "number", missing: 1 },
  ]);
});

test("a file and a dictionary too large for a request or an item pass through no state machine", async () => {
  const content = patients(300_000);
  const dictionary = { age: "語".repeat(150_000) };
  expect(content.length).toBeGreaterThan(2 * MB);
  expect(await addDataset(api, "large", content, { dictionary })).toMatchObject({ rows: 300_000, dictionary });
  expect(Math.max(...deployment().payloadBytes)).toBeLessThan(1024);
});

test("a dictionary entry for an unknown column is a note, not an error", async () => {
  const version = await addDataset(api, "noted", patients(4), { dictionary: { age: "In years", height: "In cm" } });
  expect([version.status, version.dictionary]).toEqual(["ready", { age: "In years" }]);
  expect(version.choices.notes).toContainEqual(expect.stringContaining("height"));
});

test("a failed version says why, and never makes a dataset exist", async () => {
  const version = await addDataset(api, "never", patients(4), { target: "absent" });

  expect(version).toMatchObject({ status: "failed", error: expect.stringContaining("absent") });
  expect(await status("GET", "/v1/datasets/never")).toBe(404);
  expect(await status("GET", "/v1/datasets/never/versions/1/train")).toBe(409);
  expect(await names()).not.toContain("never");
  expect(await knownDatasets(deployment().platform, ["never"])).toEqual(new Map());
  await uploadsGone("never");
});

test("the newest ready version is current, whatever failed or is unfinished after it", async () => {
  await addDataset(api, "history", patients(4));
  await addDataset(api, "history", patients(10), SPLIT);
  await addDataset(api, "history", RAGGED);
  for (let i = 0; i < 5; i++) await api.ok("POST", "/v1/datasets", newDataset("history", patients(8)));
  const { platform } = deployment();

  expect(await api.get("/v1/datasets/history")).toMatchObject({ version: 2, rows: 10 });
  expect((await pinDatasets(platform, ["history", "absent"])).get("history")).toMatchObject({ version: 2 });
  expect([...(await knownDatasets(platform, ["history", "absent"]))]).toEqual([
    ["history", { isSplit: true, hasTarget: true }],
  ]);
  const versions = await api.list("/v1/datasets/history/versions?limit=3");
  expect(versions.map(({ status }) => status)).toEqual([...Array(5).fill("uploading"), "failed", "ready", "ready"]);
});

test("uploading again to a version's URL, and completing it again, changes nothing", async () => {
  const path = "/v1/datasets/fixed/versions/1";
  const { uploads } = await api.ok("POST", "/v1/datasets", newDataset("fixed", "a\n1\n2\n"));
  await upload(uploads.file, "a\n1\n2\n");
  expect(await status("POST", `${path}/complete`)).toBe(202);
  const version = await waitForVersion(api, "fixed", 1);
  await uploadsGone("fixed");
  const objects = await deployment().objects(FOLDERS.dataset("fixed"));

  await upload(uploads.file, "b\n345\n");
  expect(await api.ok("POST", `${path}/complete`)).toEqual(version);
  expect(await deployment().objects(FOLDERS.dataset("fixed"))).toEqual(objects);
});

test("completing a version before its file is uploaded fails it, naming the file", async () => {
  await api.ok("POST", "/v1/datasets", newDataset("hasty", patients(4)));
  await api.ok("POST", "/v1/datasets/hasty/versions/1/complete");
  expect((await waitForVersion(api, "hasty", 1)).error).toContain("hasty.csv was not uploaded");
});

test("one Idempotency-Key adds one version, however concurrently or late it is sent; other requests get their own", async () => {
  const post = (dictionary: object, key?: string) =>
    api.send("POST", "/v1/datasets", newDataset("keyed", "a\n1\n", { dictionary }), {
      headers: key ? { "idempotency-key": key } : {},
    });
  const repeats = await Promise.all([1, 2, 3].map(() => post({ a: "1", b: "2" }, "import-17")));
  const others = await Promise.all([1, 2, 3].map(() => post({})));
  repeats.push(await post({ b: "2", a: "1" }, "import-17"));

  expect(repeats.map(({ status, body }) => [status, body.version])).toEqual(Array(4).fill([201, 1]));
  expect(others.map(({ body }) => body.version).sort()).toEqual([2, 3, 4]);
  expect((await post({ a: "other" }, "import-17")).status).toBe(409);
});

test.each([
  ["over 500 MB", { file: { name: "a.csv", bytes: 500 * MB + 1 } }, 413, "500 MB"],
  ["over 500 MB in two files", { testFile: { name: "b.csv", bytes: 500 * MB } }, 413, "500 MB"],
  ["that is empty", { file: { name: "a.csv", bytes: 0 } }, 422, "empty"],
  ["split twice", { testFile: { name: "b.csv", bytes: 1 }, split: { testSize: 0.3 } }, 422, "already split"],
  ["whose id is its target", { target: "a", idColumn: "a" }, 422, "idColumn"],
  ["with a misspelt option", { delimeter: ";" }, 422, '"delimiter"'],
])("a dataset %s is refused before anything is stored", async (_, fields, expected, words) => {
  const { body } = await api.send("POST", "/v1/datasets", { ...newDataset("refused", "a\n1\n"), ...fields });
  expect(body).toMatchObject({ status: expected, detail: expect.stringContaining(words) });
  expect(await status("GET", "/v1/datasets/refused/versions")).toBe(404);
});

test("each half downloads as Parquet with its hash, the test half only for an admin", async () => {
  await addDataset(api, "shared", patients(20), SPLIT);
  const { key } = await api.ok("POST", "/v1/keys", { name: "analyst", scopes: ["read", "write", "run"] });
  const { table } = (await pinDatasets(deployment().platform, ["shared"])).get("shared");
  await addDataset(api, "shared", patients(20));

  for (const half of ["train", "test"]) {
    const download = await api.get(`/v1/datasets/shared/versions/1/${half}`);
    const bytes = Buffer.from(await (await fetch(download.url)).arrayBuffer());
    expect([bytes.subarray(0, 4).toString(), sha256(bytes)]).toEqual(["PAR1", download.sha256]);
    expect(download.sha256).toBe(table[half].sha256);
  }
  expect(await status("GET", "/v1/datasets/shared/versions/1/train", undefined, { key })).toBe(200);
  expect(await status("GET", "/v1/datasets/shared/versions/1/test", undefined, { key })).toBe(403);
  expect(await status("GET", "/v1/datasets/shared/versions/2/test")).toBe(404);
});

test("deleting a dataset takes all that it stored, spares a name that starts the same, and frees the name", async () => {
  await Promise.all([addDataset(api, "gone", patients(20), SPLIT), addDataset(api, "gone2", patients(4))]);
  await uploadsGone("gone");
  await upload((await api.ok("POST", "/v1/datasets", newDataset("gone", RAGGED))).uploads.file, RAGGED);
  expect((await names()).filter((name) => name.startsWith("gone"))).toEqual(["gone", "gone2"]);

  expect([await status("DELETE", "/v1/datasets/gone"), await status("DELETE", "/v1/datasets/gone")]).toEqual([
    204, 404,
  ]);
  const left = await Promise.all(["datasets", "uploads"].map((top) => deployment().objects(top)));
  const hex = Buffer.from("gone").toString("hex");
  expect(left.flatMap((objects) => [...objects.keys()]).filter((key) => key.includes(`/${hex}/`))).toEqual([]);
  expect(await stored(PARTITIONS.dataset("gone"), "none")).toEqual([]);
  expect((await fetch((await api.get("/v1/datasets/gone2/versions/1/train")).url)).status).toBe(200);
  expect(await addDataset(api, "gone", patients(6))).toMatchObject({ version: 1, rows: 6 });
});
