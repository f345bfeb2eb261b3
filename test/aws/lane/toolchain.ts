import { resolve } from "node:path";

// Installed by scripts/aws-lane.js.
export const PYTHON = resolve(".cache/aws-lane/bin/python");
export const RUNTIMES: Record<string, string> = { "nodejs24.x": resolve(".cache/aws-lane/bin/node") };
