// LangGraph on one store, in one idiom.
import { setMaxListeners } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { CHECKPOINTS, TABLE_NAMES, WRITES } from "../checkpoint-tables.ts";
import { answerParent } from "../child.ts";
import { compileGraph } from "../graph.ts";
import { scalarBytes, sum, tableBytes } from "../tables.ts";
import { API_KEY, MODEL, type Script } from "../workload.ts";

const [modelUrl, folder, storeName, idiom] = process.argv.slice(2);
// Forty nodes at once each listen to one signal.
setMaxListeners(0);

async function openSqlite() {
  const { SqliteSaver } = await import("@langchain/langgraph-checkpoint-sqlite");
  const checkpointer = SqliteSaver.fromConnString(join(folder, "checkpoints.db"));
  const rowsOf = (table: string) => checkpointer.db.prepare(`SELECT * FROM ${table}`).raw().all();
  return {
    checkpointer,
    bytes: () => sum(["checkpoints", "writes"].flatMap(rowsOf).flat().map(scalarBytes)),
    close: () => checkpointer.db.close(),
  };
}

/** In the process, as Consort's store is. */
async function openDynalite() {
  const { startInProcess } = await import("../dynalite.ts");
  const { createTable } = await import("../../../support/dynalite.ts");
  const { client, close } = await startInProcess(folder);
  for (const table of [CHECKPOINTS, WRITES]) await createTable(client, table);
  // Its ES module build doesn't load in Node.
  const { DynamoDBSaver } = createRequire(import.meta.url)("@rwai/langgraphjs-checkpoint-dynamodb");
  const { requestHandler, region, credentials } = client.config;
  const clientConfig = { endpoint: "http://localhost", requestHandler, region, credentials };
  return {
    checkpointer: new DynamoDBSaver({ ...TABLE_NAMES, clientConfig }),
    bytes: async () => sum(await Promise.all(Object.values(TABLE_NAMES).map((name) => tableBytes(client, name)))),
    close,
  };
}

const { checkpointer, bytes, close } = await (storeName === "SQLite" ? openSqlite() : openDynalite());
const graphs = new Map<string, () => Promise<string>>();

answerParent(
  {
    define({ name, stages }: Script) {
      graphs.set(name, compileGraph(stages, { idiom, checkpointer, modelUrl, model: MODEL, apiKey: API_KEY }));
    },
    run: (name: string) => graphs.get(name)(),
    bytes,
  },
  close,
);
