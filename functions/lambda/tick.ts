import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { tickHandler } from "../tick.ts";

export const handler = tickHandler(awsPlatform());
