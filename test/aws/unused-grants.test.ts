import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import type { Grants } from "./lane/roles.ts";

/** Grants, as "role action", that no scenario can use. */
const EXCUSED = [
  // Lambda itself writes the log, with the function's role.
  / logs:(CreateLogStream|PutLogEvents)$/,
  // It only makes a lost object a 404 and not a 403, and no sound run loses one.
  / s3:ListBucket$/,
];

test("every action that a role is granted was used by some scenario", () => {
  const folder = inject("grantsFolder");
  const records: Grants[] = readdirSync(folder).map((file) => JSON.parse(readFileSync(join(folder, file), "utf8")));
  const granted = new Set(records.flatMap((record) => record.granted));
  const used = new Set(records.flatMap((record) => record.used));

  expect(granted.size).toBeGreaterThan(0);
  const unused = [...granted].filter((grant) => !used.has(grant) && !EXCUSED.some((excuse) => excuse.test(grant)));
  expect(unused, "Take these out of lib/hosts/aws/access.ts, or add a scenario that needs them").toEqual([]);
});
