import { startOllama } from "./lane/ollama.ts";
import { formatScenarios, teamScenarios } from "./lane/scenarios.ts";
import { useRealModel } from "./lane/world.ts";

const world = useRealModel(startOllama, { local: { type: "openai-compatible" } });

formatScenarios(world, "local");
teamScenarios(world, "local");
