import { App } from "aws-cdk-lib";
import { propsFromContext } from "../lib/hosts/aws/context.ts";
import { ConsortStack } from "../lib/hosts/aws/index.ts";

const app = new App();

try {
  new ConsortStack(app, String(app.node.tryGetContext("stackName") ?? "Consort"), propsFromContext(app));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}

app.synth();
