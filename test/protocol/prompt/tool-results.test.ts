import { expect, test } from "vitest";
import * as wording from "../../../lib/protocol/prompt/wording.ts";
import { expectGolden } from "./golden.ts";

const errors = [
  wording.unknownTool("serach", ["search", "fetch"]),
  wording.unknownTool("search", []),
  wording.badArguments("question is required"),
  wording.ARGUMENTS_CUT_OFF,
  wording.tooManyCalls(32),
  wording.OUTCOME_UNKNOWN,
  wording.toolError("No such repository."),
  wording.toolError(""),
];

test("the wording of tool results does not change by accident", () =>
  expectGolden("tool-results", [...errors, wording.resultCut(100, 4300)]));

test("each error says in its text that it is one", () => {
  expect(errors.filter((text) => !text.startsWith("Error: "))).toEqual([]);
});
