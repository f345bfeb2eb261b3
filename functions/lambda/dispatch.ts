import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { dispatchHandler } from "../dispatch.ts";

export const handler = dispatchHandler(awsPlatform());
