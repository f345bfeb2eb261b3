import { expect, test } from "vitest";
import { scriptValue } from "../../../lib/experiment/design/script-value.ts";

const CODE = "function main({ text }) { throw new Error('No total in ' + text) }";

test.each([
  [true, 1],
  [-2.5, -2.5],
  [null, null],
  ["4", "main returned a string, and must return a number, a boolean or null"],
  [11, "main returned a number outside the metric's bounds"],
])("a script that returns %j gives %j", (value, expected) => {
  expect(scriptValue(CODE, [null, 10], { type: "value", value, logs: [] })).toBe(expected);
});

test.each([
  ["Error: No total in Zoë Ng, 41, 東京 🙂 (line 1)", "Error: No total in … (line 1)"],
  ["Error: No total in \u001b[2J\nsecret", "Error: No total in  […"],
  ["SyntaxError: unexpected token: 'Zebediah' (line 2)", "SyntaxError: unexpected token: '…' (line 2)"],
  ["main returned nothing; end it with a return statement", "main returned nothing; end it with a return statement"],
])("the reason for %j keeps no word of the answer", (message, reason) => {
  expect(scriptValue(CODE, undefined, { type: "error", code: "script_failed", message })).toBe(reason);
});
