import { awsPlatform } from "../../lib/platform/aws/index.ts";
import { turnHandler } from "../turn.ts";

export const handler = turnHandler(awsPlatform(), "turn");
