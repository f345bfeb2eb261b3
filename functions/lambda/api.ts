import { fileURLToPath } from "node:url";
import { listVariable } from "../../lib/platform/aws/environment.ts";
import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { withCors } from "../api/cors.ts";
import { apiHandler } from "../api/handler.ts";

const api = apiHandler(awsPlatform(), fileURLToPath(new URL("console", import.meta.url)));

export const handler = withCors(listVariable("CONSORT_ALLOWED_ORIGINS"), api);
