// Imports point one way: entry points and clients, then the rules, then the store, then the platform.
const ENTRY = "^(bin|functions|lib/(cli|client|console|infra|local|runner))/";
const RULES = "^lib/(?!(cli|client|console|infra|local|runner|store|platform)/)";

// Only the data function's bundle has DuckDB and QuickJS beside it.
const DATA_FUNCTION = "^functions/(data|ingest|lambda/data)\\.ts$";
const ENGINES = "^lib/(duckdb|script)/|node_modules/(@duckdb|quickjs-emscripten)/";
const TABLE_FILES = "^lib/data/duckdb/files\\.ts$";

// What `import` and `analyze` do with a user's own files needs no backend.
const OFFLINE = "^lib/clients/cli/(commands/import|files/results-table)\\.ts$";

// The runner shares the server's types and its pure checks of files, and otherwise knows it by its API.
const RUNNER_IMPORTS = "^lib/(runner|client|http|protocol)/|^lib/backlog/(checks|paths)\\.ts$";

const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    forbid("no-cycles", {}, { circular: true }),
    forbid("no-unresolved", {}, { couldNotResolve: true, dependencyTypesNot: ["type-only"] }),
    forbid("rules-know-no-entry-point", { path: RULES }, { path: ENTRY }),
    forbid(
      "rules-know-no-lambda-cdk-or-side",
      { path: RULES },
      { path: "^lib/platform/(aws|local)/|node_modules/(@middy|aws-cdk-lib|@types/aws-lambda)/" },
    ),
    forbid(
      "store-knows-only-the-platform",
      { path: "^lib/store/" },
      { path: "^(bin|functions|lib)/", pathNot: "^lib/(store|platform)/" },
    ),
    forbid(
      "platform-knows-nothing-above",
      { path: "^lib/platform/" },
      { path: "^(bin|functions|lib)/", pathNot: "^lib/platform/" },
    ),
    forbid(
      "functions-know-no-client-or-host",
      { path: "^functions/" },
      { path: "^(bin|lib/(cli|client|console|infra|local|runner))/" },
    ),
    forbid(
      "only-the-data-function-reaches-an-engine",
      { path: "^functions/", pathNot: DATA_FUNCTION },
      { path: ENGINES, pathNot: TABLE_FILES, reachable: true },
    ),
    forbid("table-files-load-nothing", { path: TABLE_FILES }, { dependencyTypesNot: ["type-only"] }),
    forbid(
      "http-stands-alone",
      { path: "^lib/base/http/" },
      { path: "^(bin|functions|lib)/", pathNot: "^lib/base/http/" },
    ),
    forbid(
      "client-stands-alone",
      { path: "^lib/clients/client/" },
      { path: "^(bin|functions|lib)/", pathNot: "^lib/clients/client/" },
    ),
    // The CLI may start a local backend, and read a protocol file, but reaches the backend through the API alone.
    forbid(
      "cli-uses-the-api",
      { path: "^lib/clients/cli/", pathNot: OFFLINE },
      { path: "^(bin|functions|lib)/", pathNot: "^lib/(cli|client|http|local|protocol|stats|report|runner)/" },
    ),
    forbid(
      "runner-uses-the-api",
      { path: "^lib/clients/runner/" },
      { path: "^(bin|functions|lib)/", pathNot: RUNNER_IMPORTS, dependencyTypesNot: ["type-only"] },
    ),
    forbid(
      "console-uses-the-api",
      { path: "^lib/clients/console/" },
      { path: "^(bin|functions|lib)/", pathNot: "^lib/(console|client|protocol|report|stats)/" },
    ),
    forbid(
      "offline-commands-use-no-backend",
      { path: OFFLINE },
      { path: "^(bin|functions|lib)/", pathNot: "^lib/(cli|protocol|import|duckdb|dataset)/" },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};
