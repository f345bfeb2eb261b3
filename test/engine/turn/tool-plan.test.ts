import { expect, test } from "vitest";
import { planTools } from "../../../lib/engine/turn/tool-plan.ts";

test("all of a reply's surplus calls are refused in one step, and the others are then made", () => {
  const toolCalls = Array.from({ length: 5000 }, (_, n) => ({ id: `call_${n}`, name: "look", arguments: "{}" }));
  const tools = [{ name: "look", source: { connection: "docs", tool: "look", repeatable: true } }];
  const journal = [
    { type: "prompt", role: "agent" },
    { type: "tools", tools },
    { type: "reply", toolCalls },
  ];

  const { entries } = planTools(journal, "me", 15);
  expect(entries.map(({ index }) => index)).toEqual([...toolCalls.keys()].slice(64));
  expect(planTools([...journal, ...entries], "me", 15)).toMatchObject({ type: "claim", uses: { length: 16 } });
});
