// Builds dist/: the CLI and the package's exports, one bundle per Lambda, the console, type declarations and JSON Schemas.
import { execFile } from "node:child_process";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { promisify } from "node:util";
import { build, licenceNotices } from "./bundler.js";
import { keepTogether } from "./chunking.js";
import { ENGLISH_ZOD, NO_ZOD_3, OWN_PRICES, SLIM_INTERPRETER, SLIM_UNDICI } from "./trimming.js";

const COMMON = { bundle: true, splitting: true, platform: "node", format: "esm", logLevel: "warning" };

/** These load files of their own, so they can't be bundled. Synthesis puts them beside the data function's code. */
const DATA_PACKAGES = ["@duckdb/node-api", "quickjs-emscripten"];
const DATA_BINARY = "@duckdb/node-bindings-linux-arm64";

/** Users install only `dependencies` and peers. Whatever else the code imports is bundled. */
async function buildPackage() {
  const { dependencies, peerDependencies } = JSON.parse(await readFile("package.json", "utf8"));
  const options = {
    ...COMMON,
    outbase: ".",
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    external: Object.keys({ ...dependencies, ...peerDependencies }),
    mainFields: ["module", "main"],
    target: "node20.19",
  };
  // What bundled CommonJS expects to find. The library goes without, since its client also runs in browsers.
  const commonJs = [
    'import { createRequire as __require__ } from "node:module";',
    "const require = __require__(import.meta.url), __filename = import.meta.filename;",
  ].join("\n");
  // Installed, zod is a hundred files, which every command would wait for.
  const quickToLoad = {
    external: options.external.filter((name) => name !== "zod"),
    plugins: [
      ENGLISH_ZOD,
      NO_ZOD_3,
      OWN_PRICES,
      SLIM_INTERPRETER,
      SLIM_UNDICI,
      keepTogether([
        [/^lib\/clients\//, "lib/clients/cli/main.ts"],
        [/^(lib|functions)\//, "lib/hosts/local/backend.ts"],
      ]),
    ],
  };
  await Promise.all([
    build({ ...options, entryPoints: ["bin/consort.ts"], banner: { js: commonJs }, ...quickToLoad }),
    build({
      ...options,
      entryPoints: ["lib/clients/client/index.ts", "lib/hosts/aws/index.ts", "bin/cdk-app.ts"],
      splitting: false,
    }),
  ]);
}

function buildLambda(file) {
  const entry = `functions/lambda/${file}`;
  return build({
    ...COMMON,
    entryPoints: { index: entry },
    outdir: `dist/lambda/${basename(file, ".ts")}`,
    outExtension: { ".js": ".mjs" },
    target: "node24",
    external: DATA_PACKAGES,
    mainFields: ["module", "main"],
    plugins: [ENGLISH_ZOD, NO_ZOD_3, OWN_PRICES, SLIM_UNDICI, keepTogether([[/^(lib|functions)\//, entry]])],
    // Names are kept, so that a stack trace in the log can be read.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 500,
    // CommonJS dependencies require Node's own modules.
    banner: { js: 'import{createRequire as __require__}from"node:module";const require=__require__(import.meta.url);' },
  });
}

/** The API serves the console, so its function's bundle gets a copy. */
async function buildConsole() {
  await build({
    ...COMMON,
    platform: "browser",
    entryPoints: ["lib/clients/console/main.tsx"],
    loader: { ".svg": "dataurl" },
    plugins: [ENGLISH_ZOD],
    outdir: "dist/console",
    chunkNames: "chunk-[hash]",
    target: "es2022",
    minify: true,
  });
  await cp("dist/console", "dist/lambda/api/console", { recursive: true });
}

/** The lockfile isn't published, so what synthesis needs of it goes with the bundle. */
async function writeExternals() {
  const { packages } = JSON.parse(await readFile("package-lock.json", "utf8"));
  const { version, integrity } = packages[`node_modules/${DATA_BINARY}`];
  const externals = { packages: DATA_PACKAGES, binary: { name: DATA_BINARY, version, integrity } };
  await mkdir("dist/lambda/data", { recursive: true });
  await writeFile("dist/lambda/data/externals.json", JSON.stringify(externals));
}

function buildDeclarations() {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  return promisify(execFile)(process.execPath, [tsc, "-p", "tsconfig.build.json"]);
}

function buildSchemas() {
  return promisify(execFile)(process.execPath, ["--import", "tsx", "scripts/schemas.ts"]);
}

await rm("dist", { recursive: true, force: true });
await Promise.all([
  buildPackage(),
  buildDeclarations(),
  buildSchemas(),
  buildConsole(),
  ...(await readdir("functions/lambda")).map(buildLambda),
]);
await writeExternals();
await writeFile("dist/THIRD-PARTY-NOTICES.txt", await licenceNotices());
await writeFile("dist/.built", "");
