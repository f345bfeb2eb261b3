import { Stack, Token } from "aws-cdk-lib";
import type { Construct } from "constructs";
import type { Access } from "./permissions.ts";

/** `provider.model`, with a geography in front if it is an inference profile. */
const ID = /^[a-z0-9-]+\.[\w.:-]+$/;
const ARN = /^arn:[\w-]+:bedrock:[\w-]+:(?:\d{12})?:(?<type>[a-z-]+)\/(?<id>[\w.:/-]+)$/;
const GEOGRAPHY = /^(?:global|apac|us-gov|[a-z]{2})\.(?=.+\.)/;

/** Converse and ConverseStream are authorised as these. Some models take tools only without a stream. */
const ACTIONS = ["bedrock:InvokeModel", "bedrock:InvokeModelWithResponseStream"];

/** What a call names, and for an inference profile, the foundation models that it routes to. */
type Target = { arn: string; routesTo: string[] };

export function isBedrockModel(model: string): boolean {
  return Token.isUnresolved(model) || ID.test(model) || ARN.test(model);
}

function foundationModel(stack: Stack, region: string, id: string): string {
  return stack.formatArn({ service: "bedrock", region, account: "", resource: "foundation-model", resourceName: id });
}

function routesOf(stack: Stack, profileId: string): string[] {
  // A global profile is also authorised against an ARN that has no region.
  const regions = profileId.startsWith("global.") ? ["*", ""] : ["*"];
  return regions.map((region) => foundationModel(stack, region, profileId.replace(GEOGRAPHY, "")));
}

function targetOf(stack: Stack, model: string): Target {
  const { type, id = "" } = ARN.exec(model)?.groups ?? {};
  // Neither of these says which model is behind it.
  if (Token.isUnresolved(model) || type === "application-inference-profile") {
    return { arn: model, routesTo: [foundationModel(stack, "*", "*")] };
  }
  if (type !== undefined) return { arn: model, routesTo: type === "inference-profile" ? routesOf(stack, id) : [] };
  if (!GEOGRAPHY.test(model)) return { arn: foundationModel(stack, stack.region, model), routesTo: [] };
  const arn = stack.formatArn({ service: "bedrock", resource: "inference-profile", resourceName: model });
  return { arn, routesTo: routesOf(stack, model) };
}

export function callModels(scope: Construct, models: string[]): Access {
  const targets = models.map((model) => targetOf(Stack.of(scope), model));
  const profiles = targets.filter((target) => target.routesTo.length > 0);
  return {
    permissions: [
      { actions: ACTIONS, resources: targets.map((target) => target.arn) },
      {
        actions: ACTIONS,
        resources: profiles.flatMap((profile) => profile.routesTo),
        conditions: { StringEquals: { "bedrock:InferenceProfileArn": profiles.map((profile) => profile.arn) } },
        wildcardReason: "An inference profile picks the region. The grant holds only for calls through those profiles.",
      },
    ],
  };
}
