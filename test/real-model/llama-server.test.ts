import { describe } from "vitest";
import { startLlamaServer } from "./lane/llama-server.ts";
import { formatScenarios, teamScenarios } from "./lane/scenarios.ts";
import { useRealModel } from "./lane/world.ts";

const CONNECTIONS = {
  chat: { type: "openai-compatible" },
  responses: { type: "openai", api: "responses" },
  messages: { type: "anthropic" },
};

const world = useRealModel(startLlamaServer, CONNECTIONS);

describe.each(Object.keys(CONNECTIONS))("over the %s API", (connection) => formatScenarios(world, connection));

teamScenarios(world, "chat");
