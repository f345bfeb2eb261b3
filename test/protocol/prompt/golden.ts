import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";

/** Absolute, because Vitest resolves a relative path from each test file, and writes a snapshot that it can't find. */
const FOLDER = fileURLToPath(new URL("../../fixtures/golden", import.meta.url));

export type Messages = { system?: string | null | undefined; prompt: string };

export async function expectGolden(name: string, content: Messages | string[]): Promise<void> {
  const text = Array.isArray(content)
    ? content.join("\n---\n")
    : `${content.system ? `=== system\n${content.system}\n` : ""}=== user\n${content.prompt}`;
  await expect(`${text}\n`).toMatchFileSnapshot(join(FOLDER, `${name}.txt`));
}

export function shownTool({ name, description, inputSchema }): string {
  return `${name}\n${description}\n${JSON.stringify(inputSchema)}`;
}
