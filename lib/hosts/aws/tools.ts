import { Token } from "aws-cdk-lib";
import type { Access } from "./permissions.ts";

/** A Lambda's environment holds 4,096 bytes, and the other variables take less than 1,500. */
export const MAX_TOOL_ARN_BYTES = 2500;

/** Room for an ARN that is known only at deploy time: a 64-character name, its region and account, and an alias. */
const UNRESOLVED_ARN_BYTES = 140;

export function fitsEnvironment(arns: string[]): boolean {
  const sizes = arns.map((arn) => (Token.isUnresolved(arn) ? UNRESOLVED_ARN_BYTES : arn.length));
  return sizes.reduce((total, size) => total + size + ",".length, 0) <= MAX_TOOL_ARN_BYTES;
}

export function listTools(arns: string[]): Access {
  return { environment: arns.length > 0 ? { CONSORT_TOOL_FUNCTIONS: arns.join(",") } : {}, permissions: [] };
}

export function callTools(arns: string[]): Access {
  return { ...listTools(arns), permissions: [{ actions: ["lambda:InvokeFunction"], resources: arns }] };
}
