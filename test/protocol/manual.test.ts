import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { validateProtocol } from "../../lib/protocol/validate.ts";
import { CONTEXT } from "./drafts.ts";

test.each(["protocols", "teams"])("every protocol in docs/%s.md can be published without a warning", (page) => {
  const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8");
  const samples = text.match(/(?<=```yaml\n)[^`]+/g) ?? [];
  expect(samples).not.toEqual([]);
  for (const sample of samples) {
    expect(validateProtocol(parse(sample), CONTEXT)).toMatchObject({ problems: [], warnings: [] });
  }
});
