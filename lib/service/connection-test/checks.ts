import { z } from "zod";
import { clip } from "../../base/phrases.ts";
import { lineOf, parseWith } from "../../base/problem.ts";
import { jsonBlocks } from "../../protocol/prompt/json-blocks.ts";
import { parseJsonObject } from "../../providers/model/json-object.ts";
import type { Reply } from "../../providers/model/outcome.ts";
import type { Message, ModelRequest, ToolSpec } from "../../providers/model/request.ts";
import type { CheckName, Finding } from "./schema.ts";

// What each check asks, and how it judges the replies. None depends on how much the model knows.

export type Question = Pick<ModelRequest, "messages" | "tools" | "responseSchema">;

/** Makes one model call. A failure or an empty reply rejects, which ends the check. */
export type Ask = (question: Question) => Promise<Reply>;

export type Verdict = { problem?: Finding; warning?: Finding };

const PASSWORD = "marigold";

const TOOL: ToolSpec = {
  name: "get_password",
  description: "Returns today's password for a door.",
  inputSchema: {
    type: "object",
    properties: { door: { type: "string", description: "The door's name" } },
    required: ["door"],
    additionalProperties: false,
  },
};
const argumentsSchema = z.object({ door: z.string() });

const reviewSchema = z.strictObject({ sentiment: z.enum(["positive", "negative"]), product: z.string() });
const { $schema: _dialect, ...REVIEW_JSON_SCHEMA } = z.toJSONSchema(reviewSchema);

// The prompt describes the object too, as a run's does, for a provider that takes no schema.
const REVIEW_PROMPT = `Review: "I love this kettle."

Reply with one JSON object and nothing else. It has exactly two keys: "sentiment", which is "positive" or "negative", and "product", a string.`;

const OTHER_MODEL = "Use a stronger model for agents that have tools, and for supervisors, peers and backlogs.";

async function plain(ask: Ask): Promise<Verdict> {
  const { text } = await ask({ messages: [{ role: "user", text: "Say hello in one short sentence." }] });
  if (!text.includes("</think>")) return {};
  const warning = {
    code: "reasoning_in_text",
    message: "The model's reasoning is part of its answer, so the next agent would read it too.",
    advice: "Have the server separate it: --reasoning-format deepseek for llama.cpp, --reasoning-parser for vLLM.",
  };
  return { warning };
}

async function tool(ask: Ask): Promise<Verdict> {
  const prompt = `Call the ${TOOL.name} tool for the door "north". Then tell me the password.`;
  const messages: Message[] = [{ role: "user", text: prompt }];
  const { text, toolCalls, replay } = await ask({ messages, tools: [TOOL] });
  if (toolCalls.length === 0) return { problem: notCalled(text) };

  const wrong = toolCalls.find(
    (call) => call.name !== TOOL.name || !argumentsSchema.safeParse(parseJsonObject(call.arguments)).success,
  );
  if (wrong) {
    const made = `${clip(wrong.name)}(${clip(wrong.arguments, 200)})`;
    const message = `The call worked, but the model called ${made}, where ${TOOL.name}({"door": "north"}) was asked for.`;
    return { problem: { code: "bad_tool_call", message, advice: OTHER_MODEL } };
  }

  const results = toolCalls.map(({ id, name }) => ({ id, name, text: `The password is ${PASSWORD}.`, isError: false }));
  const answer = await ask({
    messages: [...messages, { role: "assistant", text, toolCalls, replay }, { role: "tool", results }],
    tools: [TOOL],
  });
  if (answer.text.toLowerCase().includes(PASSWORD)) return {};
  const did = answer.toolCalls.length > 0 ? "called a tool again" : "left the result out of its answer";
  const message = `Both calls worked and the model called the tool, but it then ${did}.`;
  return { problem: { code: "tool_result_ignored", message, advice: OTHER_MODEL } };
}

function notCalled(text: string): Finding {
  if (text.includes(TOOL.name) && /[{<]/.test(text)) {
    return {
      code: "tool_call_as_text",
      message: "The model wrote its tool call as text, and the server didn't turn that into a call.",
      advice:
        "Turn on the server's tool parsing: --jinja for llama.cpp, --enable-auto-tool-choice and --tool-call-parser for vLLM. If it is on, use a model that was trained to call tools.",
    };
  }
  const message = "The call worked, but the model answered without calling the tool.";
  return { code: "tool_not_called", message, advice: OTHER_MODEL };
}

async function structured(ask: Ask): Promise<Verdict> {
  const { text } = await ask({ messages: [{ role: "user", text: REVIEW_PROMPT }], responseSchema: REVIEW_JSON_SCHEMA });
  const bare = parseJsonObject(text);
  const object = bare ?? parseJsonObject(jsonBlocks(text).at(-1)?.json ?? "");
  const parsed = object && parseWith(reviewSchema, object);
  if (parsed?.ok) {
    const message = "The JSON was right, but came in a code fence, so the server isn't enforcing the schema.";
    return bare ? {} : { warning: { code: "schema_not_enforced", message } };
  }
  const flaw = parsed
    ? `doesn't fit the schema (${clip(parsed.problems.map(lineOf).join("; "), 300)})`
    : "isn't a JSON object";
  const problem = {
    code: "schema_not_followed",
    message: `The call worked, but the reply ${flaw}.`,
    advice:
      "Output fields and critics' verdicts will be unreliable. Use a stronger model for those, or a server that enforces a JSON schema.",
  };
  return { problem };
}

export const CHECKS: Record<CheckName, (ask: Ask) => Promise<Verdict>> = { plain, tool, structured };
