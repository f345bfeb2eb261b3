import { expect, test } from "vitest";
import { outsideSubset } from "./subset.ts";

const PASS = { Type: "Pass", End: true };
const TASK = { Type: "Task", Resource: "arn:aws:lambda:us-east-1:1:function:f", TimeoutSeconds: 9, End: true };

const machine = (Only: object) => ({ StartAt: "Only", States: { Only } });
const map = (item: object) => ({ Type: "Map", ItemProcessor: machine(item), End: true });
const choice = (rule: object) => ({ Type: "Choice", Choices: [{ ...rule, Next: "Only" }], Default: "Only" });

test.each([
  ["a task", TASK],
  ["a negated IsPresent", choice({ Not: { Variable: "$.a", IsPresent: true } })],
  ["the execution's input outside a Map", { ...PASS, Parameters: { "a.$": "$$.Execution.Input.a" } }],
  ["a Map whose items can't fail", map({ ...TASK, Catch: [{ ErrorEquals: ["States.ALL"], Next: "Only" }] })],
])("%s is in the subset", (_name, state) => {
  expect(outsideSubset(machine(state))).toEqual([]);
});

test.each([
  ["a JSONata state", { ...PASS, QueryLanguage: "JSONata" }, "QueryLanguage"],
  ["a JSONata expression", { ...PASS, Result: "{% 1 + 1 %}" }, "JSONata"],
  ["a JSONata condition", choice({ Condition: true }), "Condition"],
  ["Assign", { ...PASS, Assign: { a: 1 } }, "Assign"],
  ["Assign inside a Map", map({ ...PASS, Assign: { a: 1 } }), "Assign"],
  ["a nested IsPresent: false", choice({ And: [{ Variable: "$.a", IsPresent: false }] }), "IsPresent"],
  ['ResultPath "$"', { ...TASK, ResultPath: "$" }, "ResultPath"],
  ['a catcher\'s ResultPath "$"', { ...TASK, Catch: [{ ErrorEquals: [], ResultPath: "$", Next: "" }] }, "ResultPath"],
  ["Result: 0", { ...PASS, Result: 0 }, "falsy Result"],
  ["$$.State", { ...TASK, Parameters: { "a.$": "$$.State.RetryCount" } }, "$$.State"],
  ["the execution's input in a Map", map({ ...PASS, InputPath: "$$.Execution.Input" }), "$$.Execution.Input"],
  ["a Map item that can fail", map(TASK), "failed item"],
  ["a task without a timeout", { ...TASK, TimeoutSeconds: undefined }, "60 s"],
  ["a service integration", { ...TASK, Resource: "arn:aws:states:::lambda:invoke" }, "service integrations"],
])("%s is refused", (_name, state, reason) => {
  expect(outsideSubset(machine(state))).toEqual([expect.stringContaining(reason)]);
});

test("a JSONata machine is refused", () => {
  expect(outsideSubset({ ...machine(PASS), QueryLanguage: "JSONata" })).toEqual([
    expect.stringContaining("QueryLanguage"),
  ]);
});
