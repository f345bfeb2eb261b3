import { CfnOutput, Stack, type StackProps } from "aws-cdk-lib";
import type { Construct } from "constructs";
import { Consort } from "./consort.ts";
import type { ConsortProps } from "./props.ts";

export interface ConsortStackProps extends StackProps, ConsortProps {}

/** A stack that holds one deployment of Consort, and outputs what a client needs to reach it. */
export class ConsortStack extends Stack {
  readonly consort: Consort;

  constructor(scope: Construct, id: string, props: ConsortStackProps = {}) {
    super(scope, id, { description: "Consort: durable teams of LLM agents", ...props });
    this.consort = new Consort(this, "Consort", props);

    new CfnOutput(this, "ApiUrl", { value: this.consort.apiUrl, description: "The value for CONSORT_URL" });
    new CfnOutput(this, "StreamUrl", {
      value: this.consort.streamUrl,
      description: "The same API, with responses that stream",
    });
    new CfnOutput(this, "AdminKeySecretArn", {
      value: this.consort.adminKey.secretArn,
      description: "The secret that holds the admin key",
    });
  }
}
