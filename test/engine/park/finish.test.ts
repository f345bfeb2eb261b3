import fc from "fast-check";
import { expect, test } from "vitest";
import { LIST_LIMITS, readFinish } from "../../../lib/engine/park/finish.ts";
import { SEEDED } from "../../protocol/drafts.ts";

const parkWith = (actions: unknown) => readFinish({ status: "awaiting_operator", summary: "s", actions }, true);
const scalars = fc.array(fc.oneof(fc.string(), fc.constantFrom(" a", "a ", "\n", null), fc.integer(), fc.boolean()));

test("scalars become trimmed text in order, without blanks, nulls and exact repeats", () => {
  expect(parkWith([" b ", 0, null, "a", "b", "", false, "A", "0"]).actions).toEqual(["b", "0", "a", "false", "A"]);
});

test.each([[undefined], [null], [[]], [[" ", null]]])(
  "a park that lists %j is refused with the right shape",
  (given) => {
    expect(parkWith(given)).toMatch(/at least one action.*\["First instruction"/);
  },
);

test("an object or a list anywhere among the actions is refused by its place", () => {
  fc.assert(
    fc.property(scalars, fc.constantFrom({}, [], ["a"], { text: "a" }), scalars, (before, nested, after) => {
      expect(parkWith([...before, nested, ...after])).toContain(`actions[${before.length}] is a`);
    }),
    SEEDED,
  );
});

test("whatever is accepted owes something exactly when it parks, and the gate accepts it again unchanged", () => {
  const lists = fc.oneof(scalars, scalars, fc.jsonValue());
  const status = fc.constantFrom("done", "awaiting_operator", "blocked", "DONE");
  const claims = fc.record({ status, summary: fc.string(), actions: lists, deferred: lists });
  fc.assert(
    fc.property(fc.oneof(claims, claims, fc.jsonValue()), fc.boolean(), (given, mayPark) => {
      const finish = readFinish(given, mayPark);
      if (typeof finish === "string") return;
      expect(finish.actions.length > 0).toBe(finish.status === "awaiting_operator");
      expect(mayPark || finish.actions.length === 0).toBe(true);
      expect(readFinish(finish, mayPark)).toEqual(finish);
    }),
    { ...SEEDED, numRuns: 500 },
  );
});

test("actions on a done result are ignored, however they are shaped", () => {
  expect(readFinish({ status: "done", summary: "", actions: [{}] }, true)).toMatchObject({ actions: [] });
});

test("a block must give its reason, and a list past its limits is refused and not cut", () => {
  const { items, length } = LIST_LIMITS.actions;
  expect(readFinish({ status: "blocked", summary: " " }, true)).toContain("why you are blocked");
  expect(parkWith(["x".repeat(length + 1)])).toContain("at most");
  expect(parkWith([...Array(items + 1).keys()])).toContain("at most");
});
