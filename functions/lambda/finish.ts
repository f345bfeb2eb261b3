import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { finishHandler } from "../finish.ts";

export const handler = finishHandler(awsPlatform());
