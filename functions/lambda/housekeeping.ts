import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { housekeepingHandler } from "../housekeeping.ts";

export const handler = housekeepingHandler(awsPlatform());
