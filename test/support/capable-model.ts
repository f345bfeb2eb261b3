import type { FakeCall, Reply } from "./fake-provider/index.ts";

export const REVIEW = '{"sentiment": "positive", "product": "kettle"}';

/** Answers the checks of a connection test as a reasoning model would. */
export function capableModel({ prompt, tools, toolResults }: FakeCall): Reply {
  if (toolResults.length > 0) return toolResults[0].text;
  if (tools.length > 0) {
    return { reasoning: "I need the tool.", toolCalls: [{ name: tools[0], arguments: { door: "north" } }] };
  }
  return prompt.includes("JSON") ? REVIEW : "Hello there.";
}
