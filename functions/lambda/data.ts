import type { Context } from "aws-lambda";
import { clearScratch } from "../../lib/base/scratch.ts";
import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { dataHandler } from "../data.ts";

const handle = dataHandler(awsPlatform());

export async function handler(event: unknown, context: Context): Promise<unknown> {
  await clearScratch();
  return handle(event, context);
}
