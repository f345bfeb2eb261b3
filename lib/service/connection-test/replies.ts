import { worstCaseUsd } from "../../providers/budget/worst-case.ts";
import type { Reply } from "../../providers/model/outcome.ts";
import type { ModelRequest } from "../../providers/model/request.ts";
import type { Attempt } from "./diagnosis.ts";
import type { Finding } from "./schema.ts";

// Problems and warnings that apply to any check's reply.

/** Explains a reply that has neither text nor tool calls. Undefined for any other. */
export function emptyReply(reply: Reply, request: ModelRequest): Finding | undefined {
  if (reply.text.trim() !== "" || reply.toolCalls.length > 0) return undefined;
  if (reply.finishReason === "length") return cutOff(reply, request);
  if (reply.finishReason === "content_filter") {
    const message = "The provider's content filter withheld the reply.";
    return { code: "content_filter", message, advice: "The prompt is harmless, so check the filter's settings." };
  }
  const advice = "Check that it is a chat or instruct model, and that the server has its chat template.";
  return { code: "empty_reply", message: "The call worked, but the reply was empty.", advice };
}

export function cutOff({ text, toolCalls }: Reply, { settings: { maxTokens } }: ModelRequest): Finding {
  const isEmpty = text.trim() === "" && toolCalls.length === 0;
  return {
    code: "token_limit",
    message: isEmpty
      ? `The reply was empty: the model reached the limit of ${maxTokens} tokens before it answered, probably while reasoning.`
      : `The reply was cut off at the limit of ${maxTokens} tokens.`,
    advice:
      "Test again with a higher maxTokens or a lower effort, and put what works in the protocol's settings, or in the model's defaultMaxTokens under the connection's models. On your own server, check its context size too.",
  };
}

/** Things that would affect a run, although the call worked. */
export async function warningsOf(reply: Reply, { connection, request }: Attempt): Promise<Finding[]> {
  const warnings: Finding[] = (reply.caveats ?? []).map((message) => ({ code: "caveat", message }));
  if (reply.usage.inputTokens + reply.usage.outputTokens === 0) {
    warnings.push({
      code: "no_usage",
      message:
        "The server reported no token counts, so a run's cost is unknown, and a cost cap counts each call at its worst case.",
      advice: "If the server or gateway has an option to report usage in streamed replies, turn it on.",
    });
  }
  if ((await worstCaseUsd(connection, request)) === null) {
    warnings.push({
      code: "price_unknown",
      message: "The model's price is unknown, so runs show no cost, and one with a cost cap is refused.",
      advice: "Add its prices to the connection, in US dollars per million tokens (0 for a model on your own machine):",
      connectionYaml: `prices: { ${JSON.stringify(request.model)}: { inputPerMTok: <dollars>, outputPerMTok: <dollars> } }`,
    });
  }
  return warnings;
}
