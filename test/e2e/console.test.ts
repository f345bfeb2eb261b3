import { expect, test } from "vitest";
import { useWorld } from "../support/world.ts";

const { api } = useWorld();
const get = (path: string) => api.send("GET", path, undefined, { key: null });

test("the console's page and files need no key, and its policy allows no inline script and no other host", async () => {
  const page = await get("/");
  expect(page.headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'self';.*connect-src 'self'/,
  );
  const files = [...page.text.matchAll(/(?:src|href)="(?!data:)(.+?)"/g)].map(([, path]) => path);
  const replies = await Promise.all(files.map(get));
  expect(replies.map(({ status, headers }) => `${status} ${headers.get("content-type")?.split(";")[0]}`)).toEqual([
    "200 text/css",
    "200 text/javascript",
  ]);
});

test.each(["missing.js", "..%2Findex.mjs", "..%2F..%2Fbin%2Fconsort.js"])(
  "the console has no file %s",
  async (name) => {
    expect((await get(`/console/${name}`)).status).toBe(404);
  },
);
