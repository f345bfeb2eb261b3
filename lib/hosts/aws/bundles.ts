import { cpSync, existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { DockerImage, FileSystem } from "aws-cdk-lib";
import { Code } from "aws-cdk-lib/aws-lambda";
import { z } from "zod";
import type { FunctionName } from "../../platform/functions.ts";
import {
  fetchPackage,
  findInstalled,
  installedWithDependencies,
  lockedPackageSchema,
  type Package,
} from "./packages.ts";

/** The packages that the build left out of the data function's bundle. */
const externalsSchema = z.object({ packages: z.array(z.string()), binary: lockedPackageSchema });

const ROOT = dirname(createRequire(import.meta.url).resolve("consort-agents/package.json"));

function builtFolder(name: FunctionName): string {
  const folder = join(ROOT, "dist", "lambda", name);
  if (!existsSync(folder)) throw new Error(`${folder} is missing; run "npm run build" in ${ROOT}`);
  return folder;
}

function readExternals(): z.infer<typeof externalsSchema> {
  return externalsSchema.parse(JSON.parse(readFileSync(join(builtFolder("data"), "externals.json"), "utf8")));
}

/** DuckDB's binary for Lambda. npm installs only the local platform's, so it usually has to be downloaded. */
export function duckdbForLambda(): Package {
  const { binary } = readExternals();
  const installed = findInstalled(binary.name, ROOT);
  if (installed?.version === binary.version) return installed;
  try {
    return fetchPackage(binary, join(ROOT, ".cache", "packages"));
  } catch (cause) {
    const advice = "Check that npm can reach your registry, then try again.";
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`The data function needs ${binary.name}, which could not be fetched. ${advice}\n${reason}`, {
      cause,
    });
  }
}

/**
 * The build's output, plus a node_modules. The hash covers the packages' versions, not their files, so the CDK
 * assembles the folder only when that hash is new, and never for a command such as `cdk destroy`.
 */
function dataBundle(): Code {
  const built = builtFolder("data");
  const packages = installedWithDependencies(readExternals().packages, ROOT);

  function tryBundle(output: string): boolean {
    cpSync(built, output, { recursive: true });
    for (const { name, folder } of [...packages, duckdbForLambda()]) {
      const filter = (path: string): boolean => path !== join(folder, "node_modules");
      cpSync(folder, join(output, "node_modules", name), { recursive: true, filter });
    }
    return true;
  }

  return Code.fromAsset(built, {
    assetHash: FileSystem.fingerprint(built, {
      extraHash: packages.map(({ name, version }) => `${name}@${version}`).join(),
    }),
    // The CDK insists on an image, and would use it only if `tryBundle` gave false.
    bundling: { local: { tryBundle }, image: DockerImage.fromRegistry("unused") },
  });
}

export function bundleOf(name: FunctionName): Code {
  return name === "data" ? dataBundle() : Code.fromAsset(builtFolder(name));
}
