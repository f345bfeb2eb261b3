import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { dataHandler } from "../data.ts";

export const handler = dataHandler(awsPlatform());
