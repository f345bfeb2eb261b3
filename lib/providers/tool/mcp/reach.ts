import type { McpConnection } from "../connection.ts";
import type { ToolPlatform } from "../programs.ts";
import type { McpServer } from "./server.ts";
import { httpServer } from "./session.ts";
import { stdioServer } from "./stdio.ts";

export function serverOf(platform: ToolPlatform, connection: McpConnection, use?: { isBrief: boolean }): McpServer {
  const { baseUrl } = connection;
  return baseUrl === undefined ? stdioServer(platform, connection, use) : httpServer({ ...connection, baseUrl });
}
