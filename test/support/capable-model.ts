import type { FakeCall, Reply } from "./fake-provider/index.ts";

export const REVIEW = '{"sentiment": "positive", "product": "kettle"}';

/** Answers the checks of a connection test as a reasoning model would. */
export function capableModel({ prompt, tools, toolResults }: FakeCall): Reply {
  if (toolResults.length > 0) return toolResults[0].text;
  if (prompt.includes("JSON")) {
    // Some providers are given the schema as a tool to call.
    return tools.length > 0 ? { toolCalls: [{ name: tools[0], arguments: REVIEW }] } : REVIEW;
  }
  if (tools.length > 0) {
    return { reasoning: "I need the tool.", toolCalls: [{ name: tools[0], arguments: { door: "north" } }] };
  }
  return "Hello there.";
}
