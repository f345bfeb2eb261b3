// Writes openapi.yaml and the client's types from the routes. With --check it only says whether they have drifted.
import { readFile, writeFile } from "node:fs/promises";
import openapiTypes, { astToString } from "openapi-typescript";
import { openApiYaml } from "../functions/api/openapi.ts";
import { ROUTES } from "../functions/api/routes/index.ts";

const yaml = openApiYaml(ROUTES);
const types = astToString(await openapiTypes(yaml, { defaultNonNullable: false }));
const files = {
  "openapi.yaml": yaml,
  "lib/clients/client/schema.ts": `// Generated from openapi.yaml by \`npm run generate\`.\n${types}`,
};

for (const [path, content] of Object.entries(files)) {
  if (!process.argv.includes("--check")) {
    await writeFile(path, content);
  } else if ((await readFile(path, "utf8")) !== content) {
    console.error(`${path} differs from the routes: run \`npm run generate\``);
    process.exitCode = 1;
  }
}
