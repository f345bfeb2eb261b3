import { expect, test } from "vitest";
import { z } from "zod";
import { modelConnectionSchemas } from "../../../lib/providers/model/connection.ts";

const schema = z.discriminatedUnion("type", modelConnectionSchemas);

test("a key that was pasted with its newline is trimmed", () => {
  expect(schema.parse({ type: "openai", apiKey: " sk-1\n" })).toEqual({ type: "openai", apiKey: "sk-1" });
});

test.each([
  [{ type: "azure" }, "baseUrl"],
  [{ type: "openai-compatible" }, "baseUrl"],
  [{ type: "openai", baseUrl: "localhost:11434" }, "baseUrl"],
  [{ type: "openai", baseUrl: "file:///models" }, "baseUrl"],
  [{ type: "openai", baseUrl: "https://me:hunter2@models.invalid" }, "baseUrl"],
  [{ type: "openai", baseUrl: "https://models.invalid/v1?key=hunter2" }, "baseUrl"],
  [{ type: "openai", baseUrl: "https://models.invalid/v1#" }, "baseUrl"],
  [{ type: "openai", apiKey: " " }, "apiKey"],
  [{ type: "openai", apiKey: "hunter2\nmore" }, "apiKey"],
  [{ type: "openai", apiKey: "hunter2…" }, "apiKey"],
  [{ type: "openai", headers: { "x team": "blue" } }, "headers.x team"],
  [{ type: "openai", headers: { "Content-Length": "1" } }, "headers.Content-Length"],
  [{ type: "openai", headers: { "x-team": "hunter2\r\nx: y" } }, "headers.x-team"],
  [{ type: "openai", prices: { m: { inputPerMTok: -1, outputPerMTok: 1 } } }, "prices.m.inputPerMTok"],
  [{ type: "openai", region: "us-east-1" }, ""],
  [{ type: "bedrock", region: "models.invalid/" }, "region"],
  [{ type: "scripted", rules: [] }, "rules"],
  [{ type: "scripted", rules: [{ when: { promt: "x" } }] }, "rules.0.when"],
])("%j is refused at %j, without repeating a secret", (connection, path) => {
  const issues = schema.safeParse(connection).error?.issues ?? [];

  expect(issues.map((issue) => issue.path.join("."))).toEqual([path]);
  expect(JSON.stringify(issues)).not.toContain("hunter2");
});
