import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { apiHandler } from "../api/handler.ts";

export const handler = apiHandler(awsPlatform());
