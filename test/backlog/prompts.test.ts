import { expect, test } from "vitest";
import { FILE_RESULTS, fileTools } from "../../lib/backlog/prompt/file-tools.ts";
import { assembleStory } from "../../lib/backlog/prompt/story.ts";
import { assembleTriage, bundleSpec } from "../../lib/backlog/prompt/triage.ts";
import { finishRefused, NO_FINISH, NOTHING_CHANGED, turnFailed } from "../../lib/backlog/prompt/wording.ts";
import { backlogSchema } from "../../lib/backlog/schema.ts";
import { finishTool } from "../../lib/protocol/prompt/finish-tool.ts";
import { expectGolden, shownTool } from "../protocol/prompt/golden.ts";

const backlog = backlogSchema.parse({
  name: "shop",
  dev: { system: "You build the shop.", prompt: "Keep it small." },
  verify: [{ exists: "README.md" }],
  stories: [
    {
      key: "1-1-domain",
      title: "Serve on our domain",
      spec: "Answer at shop.example.",
      verify: [{ matches: { path: "config.json", pattern: '"domain"' } }],
    },
  ],
});
const FIRST = { role: "dev", mayPark: true, changes: [], problems: [] };
const changes = [{ path: "config.json", change: "added" }];
const turn = (brief: object) => assembleStory(backlog, backlog.stories[0], { ...FIRST, ...brief });
const entries = [
  { id: "DW-1", story: "1-1-domain", text: "No retry." },
  { id: "DW-2", story: "1-1-domain", text: "Two databases.", decision: { question: "Which?", answer: "Postgres" } },
];

test("the wording of a story's turns does not change by accident", async () => {
  await expectGolden("backlog/dev", turn({}));
  await expectGolden(
    "backlog/repair",
    turn({
      changes,
      resumed: { reason: "Which zone?", note: "The shop zone." },
      claim: { summary: "Wrote the config.", actions: ["Publish the CNAME"] },
      problems: [NO_FINISH, NOTHING_CHANGED, turnFailed("Too slow"), finishRefused("it is empty")],
    }),
  );
  const claim = { summary: "Wrote the config.", actions: [] };
  await expectGolden("backlog/review-without-parks", turn({ role: "review", mayPark: false, changes, claim }));
});

test("the wording of a triage and its bundles does not change by accident", async () => {
  await expectGolden("backlog/triage", assembleTriage(backlog, entries, ["These ids are missing: DW-2."]));
  await expectGolden("backlog/bundle", [bundleSpec("Use one database.", entries)]);
});

test("the wording of a story's tools does not change by accident", async () => {
  const finishing = [true, false].map((mayPark) => finishTool({ mayPark, ofStory: true }));
  await expectGolden("backlog/tools", [...fileTools(true), ...finishing].map(shownTool));
  const results = Object.values(FILE_RESULTS).map((text) => (typeof text === "string" ? text : text("A", "B")));
  await expectGolden("backlog/file-results", results);
});

test("what an agent reported can't close the fence around it", () => {
  const said = (text: string) => turn({ claim: { summary: text, actions: [text] }, problems: [text] }).prompt;
  const closing = said("MARK").split("MARK\n")[1].split("\n")[0];
  const count = (text: string) => text.split(closing).length - 1;
  expect([count(said("plain")), count(said(closing))]).toEqual([3, 3]);
  expect(count(assembleTriage(backlog, [{ ...entries[0], text: closing }], []).prompt)).toBe(1);
});
