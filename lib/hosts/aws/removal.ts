import { RemovalPolicy } from "aws-cdk-lib";
import type { Settings } from "./props.ts";

/**
 * The policy for what holds nothing until its deploy has succeeded, and so should go if that is rolled back. Not for the
 * table: under `RETAIN` it has deletion protection, on which the rollback would fail.
 */
export function retainedOnceDeployed({ removalPolicy }: Settings): RemovalPolicy {
  return removalPolicy === RemovalPolicy.RETAIN ? RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE : removalPolicy;
}
