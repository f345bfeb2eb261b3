import { test } from "vitest";
import { readFinish } from "../../../lib/engine/park/finish.ts";
import { finishTool } from "../../../lib/protocol/prompt/finish-tool.ts";
import { CALLED_TWICE, FINISHED, resumedAfterBlock } from "../../../lib/protocol/prompt/finish-wording.ts";
import { preview } from "../../../lib/protocol/prompt/preview.ts";
import { protocolOf } from "../drafts.ts";
import { expectGolden, shownTool } from "./golden.ts";

const PARK = { status: "awaiting_operator", summary: "s" };

test("what a node that may park is told does not change by accident", async () => {
  const protocol = protocolOf({
    nodes: { a: { prompt: "Set up the zone.", mayPark: true, output: { ttl: "integer" } } },
  });
  await expectGolden("park/task", preview(protocol, "a", {}));
  await expectGolden("park/tool", [shownTool(finishTool({ mayPark: true, ofStory: false }))]);

  const faulty = [
    [],
    {},
    { status: "done" },
    { status: "blocked", summary: "" },
    { ...PARK, reviewRecommended: "yes" },
    ...[[], "Sign", [{}], ["x".repeat(5000)]].map((actions) => ({ ...PARK, actions })),
  ];
  await expectGolden("park/results", [
    ...faulty.map((given) => readFinish(given, true)),
    readFinish(PARK, false),
    CALLED_TWICE,
    FINISHED,
    resumedAfterBlock("The shop zone."),
  ]);
});
