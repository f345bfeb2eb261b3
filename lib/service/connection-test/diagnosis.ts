import { own } from "../../base/json.ts";
import type { ModelConnection } from "../../providers/model/connection.ts";
import type { Failure } from "../../providers/model/outcome.ts";
import type { ModelRequest } from "../../providers/model/request.ts";
import type { Finding } from "./schema.ts";

// Turns a failed call into advice. Providers share no error codes, so most causes are inferred from the message. A
// wrong guess costs little, since the provider's own message is always shown beside the advice.

export type Attempt = { name: string; connection: ModelConnection; request: ModelRequest };
type Remedy = Omit<Finding, "message">;

const UNKNOWN_MODEL =
  /\b(model|deployment)s?\b.*\b(not found|not exist|is invalid)|(unknown|invalid|not a valid|no such) model|404: model:/i;
const NEEDS_RESPONSES = /v1\/responses|responses (api|endpoint)/i;
const ASKS_FOR_ANOTHER = /only (supported|available)|\b(use|using|instead)\b/i;
const WRONG_PATH = /correct baseUrl|answered 40[45]\b/;

const URL_EXAMPLES: Record<string, string> = {
  openai: "For OpenAI itself, leave it out. A gateway's usually ends in /v1.",
  anthropic: "For Anthropic itself, leave it out. A gateway's usually ends in /v1.",
  "openai-compatible": "It is the part before /chat/completions, such as http://127.0.0.1:11434/v1 for Ollama.",
  azure: "It is the resource's endpoint, such as https://NAME.openai.azure.com.",
};

const MODEL_IDS: Record<string, string> = {
  "openai-compatible":
    "The server lists its ids at <baseUrl>/models. With Ollama, `ollama list` shows them and `ollama pull` fetches one.",
  azure: "On Azure it is the name of your deployment, not of the model.",
  bedrock: "It must be offered in the connection's region, and enabled for the account.",
};

export function diagnose(failure: Failure, attempt: Attempt): Finding {
  const { message } = failure;
  if (attempt.connection.type === "scripted") return { code: "no_scripted_rule", message };
  const remedy =
    failure.type === "blocked"
      ? blocked(failure.code, message, attempt)
      : (unreachable(message) ??
        misdirected(message, attempt) ??
        unsupported(message, attempt) ??
        other(failure, attempt));
  return { ...remedy, message };
}

function blocked(code: string, message: string, { name, connection }: Attempt): Remedy {
  if (code === "quota_spent") {
    return { code, advice: "Add credit or raise the limit in the provider's account, or wait for the quota to reset." };
  }
  if (connection.type === "bedrock" && connection.apiKey === undefined) {
    const advice = /not authorized to perform/i.test(message)
      ? "On a deployment, add the model to bedrockModels and deploy again. Locally, allow your AWS identity bedrock:InvokeModel and bedrock:InvokeModelWithResponseStream on it."
      : "Check that the AWS credentials are current, and that the model is enabled for the account in this region.";
    return { code, advice };
  }
  if (code !== "bad_credentials") return { code };
  const hasKey = connection.type !== "scripted" && (connection.apiKey ?? connection.headers) !== undefined;
  const lead = hasKey
    ? "Check that the key is current, is for this provider and may use this model."
    : "The connection has no key.";
  const how = `To set one, run \`consort connection add ${name}\` with its --type, any --base-url, and --api-key-env VARIABLE.`;
  return { code, advice: `${lead} ${how}` };
}

function unreachable(message: string): Remedy | undefined {
  if (!message.startsWith("Could not reach")) return undefined;
  const causes: [RegExp, string][] = [
    [
      /ECONNREFUSED/,
      "Nothing is listening there. Start the server (for Ollama, `ollama serve`), or correct the host and port in baseUrl. The call is made from where Consort runs, so a deployment on AWS can't reach your machine.",
    ],
    [/ENOTFOUND|EAI_AGAIN/, "The host's name wasn't found. Check it in baseUrl, and check the network."],
    [/EPROTO|wrong version number/, "The server doesn't seem to speak TLS. Try http:// in baseUrl."],
    [/certificate/i, "The server's certificate isn't trusted. For a private authority, set NODE_EXTRA_CA_CERTS."],
  ];
  const advice = causes.find(([pattern]) => pattern.test(message))?.[1];
  return { code: "unreachable", advice: advice ?? "Check baseUrl, the network, and that the server is running." };
}

/** The request went to a model, an API or a path that isn't there. */
function misdirected(message: string, { name, connection, request: { model } }: Attempt): Remedy | undefined {
  const { type } = connection;
  if (/on-demand throughput/i.test(message)) {
    const advice = `Name the model by its inference profile, which has a geography in front, such as us.${model}.`;
    return { code: "unknown_model", advice };
  }
  if (NEEDS_RESPONSES.test(message) && ASKS_FOR_ANOTHER.test(message))
    return override("wrong_api", "The model needs the Responses API. To use that", model, "api: responses");
  if (UNKNOWN_MODEL.test(message)) {
    const where = model.startsWith(`${name}/`)
      ? `It may need to be given without "${name}/".`
      : (own(MODEL_IDS, type) ?? "It must be one that this key may use, spelt as in the provider's list of models.");
    return { code: "unknown_model", advice: `Check the model's id. ${where}` };
  }
  if (!WRONG_PATH.test(message)) return undefined;
  const example = own(URL_EXAMPLES, type) ?? "For the provider itself, leave it out.";
  const advice = `Check baseUrl. ${example} If it is right, check the model's id.`;
  const api = "api" in connection ? connection.api : undefined;
  const mayUseResponses = api === "responses" || (api === undefined && (type === "openai" || type === "azure"));
  if (!mayUseResponses || message.includes("correct baseUrl")) return { code: "wrong_url", advice };
  const gateway = "For a gateway that has no Responses API, add this to the connection:";
  return { code: "wrong_url", advice: `${advice} ${gateway}`, connectionYaml: "api: chat" };
}

/** The provider refused an essential part of the request. `callModel` has already dropped any optional ones. */
function unsupported(message: string, { request }: Attempt): Remedy | undefined {
  const { model, settings, tools } = request;
  const code = "provider_refused";

  if (!/answered (4(00|22)|50[01])\b|answered with an error/.test(message)) return undefined;
  if (/max_?(\w+_)?tokens|maximum (context|tokens)/i.test(message)) {
    const lead = `${settings.maxTokens} tokens is more than the model allows. Test with a lower maxTokens, and to set the default for runs`;
    return override(code, lead, model, "defaultMaxTokens: <tokens>");
  }
  if (!tools || hasToolResult(request) || !/tool|function/i.test(message)) return undefined;
  if (/stream/i.test(message)) {
    return override(
      code,
      "The model takes tools only without streaming. To call it that way",
      model,
      "streamTools: false",
    );
  }
  if (/--jinja|--enable-auto-tool-choice/.test(message)) {
    return { code, advice: "Restart the server with the options that it names." };
  }
  return { code, advice: "The model seems to take no tools. Use another for agents that have them." };
}

function other(failure: Failure, { request }: Attempt): Remedy {
  if (failure.type === "transient") {
    const advice =
      "The provider is busy or failing, or is still loading the model. A run would wait and retry; test again shortly.";
    return { code: "provider_unavailable", advice };
  }
  const like = "like: <known model id>";
  if (!hasToolResult(request)) {
    return override(
      failure.code,
      "If the id is an alias, or a new model that behaves like a known one",
      request.model,
      like,
    );
  }
  const lead =
    "The model called the tool, but the provider refused the call that returns its result. Often it wants the model's reasoning back in another form. Use the provider's own connection type if there is one, or try api: responses. If the id is an alias";
  return override("tool_result_refused", lead, request.model, like);
}

function hasToolResult({ messages }: ModelRequest): boolean {
  return messages.some(({ role }) => role === "tool");
}

function override(code: string, lead: string, model: string, keys: string): Remedy {
  const connectionYaml = `models: { ${JSON.stringify(model)}: { ${keys} } }`;
  return { code, advice: `${lead}, add this to the connection:`, connectionYaml };
}
