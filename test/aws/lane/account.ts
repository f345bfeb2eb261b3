/** moto's own account. */
export const ACCOUNT = "123456789012";
export const REGION = "us-east-1";

export function arnOf(service: string, resource: string): string {
  return `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
}

/** What the lane's stack is given as props. */
export const TOOL_ARN = arnOf("lambda", "function:lane-tool");
export const BEDROCK_MODEL = "amazon.nova-lite-v1:0";
export const BEDROCK_PROFILE = "us.amazon.nova-pro-v1:0";

/** A role's access key id is its name, which is how the endpoint knows who is calling. */
export function roleNameOf(roleArn: string): string {
  return roleArn.slice(roleArn.lastIndexOf("/") + 1);
}

/** The one origin that the stack allows. */
export const APP_ORIGIN = "https://app.example.com";
