import { expect } from "vitest";

export type Messages = { system?: string | null | undefined; prompt: string };

export async function expectGolden(name: string, content: Messages | string[]): Promise<void> {
  const text = Array.isArray(content)
    ? content.join("\n---\n")
    : `${content.system ? `=== system\n${content.system}\n` : ""}=== user\n${content.prompt}`;
  await expect(`${text}\n`).toMatchFileSnapshot(`../../fixtures/golden/${name}.txt`);
}

export function shownTool({ name, description, inputSchema }): string {
  return `${name}\n${description}\n${JSON.stringify(inputSchema)}`;
}
