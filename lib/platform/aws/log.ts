import { Logger } from "@aws-lambda-powertools/logger";
import type { Log, LogFields } from "../platform.ts";

export function structuredLog(serviceName: string): Log {
  const logger = new Logger({ serviceName });
  return {
    info: (message: string, fields: LogFields = {}): void => logger.info(message, fields),
    warn: (message: string, fields: LogFields = {}): void => logger.warn(message, fields),
    error: (message: string, fields: LogFields = {}): void => logger.error(message, fields),
  };
}
