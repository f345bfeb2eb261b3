import { expect, test } from "vitest";
import { unused } from "./lane/coverage.ts";

// These run last. They hold for the scenarios that ran, so they also show that CI's selection is enough.

const ADD_A_SCENARIO = "Add a scenario that needs these, and list its file in vitest.config.ts if it is in test/e2e";

/** Grants, as "role action", that no scenario can use. */
const EXCUSED = [
  // Lambda itself writes the log, with the function's role.
  / logs:(CreateLogStream|PutLogEvents)$/,
  // It only makes a lost object a 404 and not a 403, and no sound run loses one.
  / s3:ListBucket$/,
  // It runs the api function's routes, whose grants are audited. test/hosts/aws/stream-api.test.ts holds it to those.
  /FunctionsstreamRole\w+ /,
];

test("every action that a role is granted was used by some scenario", () => {
  const grants = unused("grants").filter((grant) => !EXCUSED.some((excuse) => excuse.test(grant)));
  expect(grants, `${ADD_A_SCENARIO}. Or take them out of lib/hosts/aws/access.ts`).toEqual([]);
});

test("every state of every machine was entered", () => {
  expect(unused("states"), ADD_A_SCENARIO).toEqual([]);
});

test("the functions made every kind of query", () => {
  expect(unused("queries"), ADD_A_SCENARIO).toEqual([]);
});
