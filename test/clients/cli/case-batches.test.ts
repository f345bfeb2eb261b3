import { expect, test } from "vitest";
import { caseBatches } from "../../../lib/clients/cli/results.ts";

test("any number of case ids go in requests that the API and its gateway take", () => {
  const ids = Array.from({ length: 300 }, (_, at) => (at < 150 ? `${at}` : "é".repeat(at)));
  const batches = caseBatches(ids);
  expect(batches.flat()).toEqual(ids);
  expect(batches.filter((batch) => batch.length > 100 || encodeURIComponent(batch.join("")).length > 4000)).toEqual([]);
});
