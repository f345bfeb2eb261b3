import { RemovalPolicy } from "aws-cdk-lib";
import type { Settings } from "./props.ts";

/**
 * The policy for a resource that is empty until its first deploy succeeds, so a rollback should delete it. Not for the
 * table: under `RETAIN` it has deletion protection, which would fail the rollback.
 */
export function retainedOnceDeployed({ removalPolicy }: Settings): RemovalPolicy {
  return removalPolicy === RemovalPolicy.RETAIN ? RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE : removalPolicy;
}
