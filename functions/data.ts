import type { Context } from "aws-lambda";
import { z } from "zod";
import { runScriptOnEach } from "../lib/data/script/each.ts";
import { DATA_ENGINE } from "../lib/data/tools/index.ts";
import { doUpkeep } from "../lib/experiment/results/upkeep-task.ts";
import type { Platform } from "../lib/platform/platform.ts";
import { ingestHandler } from "./ingest.ts";
import { turnHandler } from "./turn.ts";
import { isUpkeep, upkeepHandler } from "./upkeep.ts";

const ingestEventSchema = z.object({ dataset: z.string() });

/** The one Lambda with DuckDB and QuickJS: it reads uploads, scores results, and takes the steps of a run that touch data. */
export function dataHandler(platform: Platform): (event: unknown, context: Context) => Promise<unknown> {
  const ingest = ingestHandler(platform);
  const step = turnHandler(platform, "data", DATA_ENGINE);
  const upkeep = upkeepHandler(platform, {
    work: (event, signal) => doUpkeep(platform, event, { signal, runScripts: runScriptOnEach }),
    marginMs: 60_000,
  });
  return (event, context) => {
    if (isUpkeep(event)) return upkeep(event, context);
    return (ingestEventSchema.safeParse(event).success ? ingest : step)(event, context);
  };
}
