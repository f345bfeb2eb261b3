import { fileURLToPath } from "node:url";
import { listVariable } from "../../lib/platform/aws/environment.ts";
import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { withCors } from "../api/cors.ts";
import { streamingApiHandler } from "../api/handler.ts";
import { streamHandler } from "../stream/handler.ts";

const platform = awsPlatform();
const api = streamingApiHandler(platform, fileURLToPath(new URL("console", import.meta.url)));

export const handler = awslambda.streamifyResponse(
  streamHandler(withCors(listVariable("CONSORT_ALLOWED_ORIGINS"), api), platform.log),
);
