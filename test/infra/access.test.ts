import { expect, test } from "vitest";
import { TIMEOUT_SECONDS } from "../../lib/platform/functions.ts";
import { synthesise } from "./synth.ts";

const stack = synthesise();
const FUNCTIONS = Object.keys(TIMEOUT_SECONDS);
const BEHIND_THE_API = FUNCTIONS.filter((name) => name !== "api");

function allowedTo(action: string): string[] {
  return FUNCTIONS.filter((name) => stack.statements(name, action).length > 0);
}

function partitions(name: string, action: string): Set<unknown> {
  const onTable = stack.statements(name, action).filter(({ Resource }) => !String(Resource).includes("/index/"));
  return new Set(
    onTable.flatMap(({ Condition }) => Condition?.["ForAllValues:StringLike"]?.["dynamodb:LeadingKeys"] ?? "any"),
  );
}

test.each([
  ["api", ["ADMIN_KEY_SECRET", "MACHINE_ARN_PREFIX", "SECRET_PREFIX"]],
  ["turn", ["SECRET_PREFIX"]],
  ["gate", ["SECRET_PREFIX"]],
  ["finish", ["MACHINE_ARN_PREFIX"]],
  ["housekeeping", ["MACHINE_ARN_PREFIX"]],
])("%s gets only the variables that it reads", (name, own) => {
  const expected = [...["TABLE", "BUCKET", ...own].map((suffix) => `CONSORT_${suffix}`), "POWERTOOLS_SERVICE_NAME"];
  expect(Object.keys(stack.variables(name)).sort()).toEqual(expected.sort());
});

test("only the api function can read the admin key", () => {
  const adminKey = stack.one("SecretsManager::Secret");
  const prefix = stack.variables("api").CONSORT_SECRET_PREFIX;
  expect(adminKey.Properties).not.toHaveProperty("Name");
  expect(stack.statements("api", "secretsmanager:").flatMap(({ Resource }) => Resource)).toContain(`<${adminKey.id}>`);
  for (const { Action, Resource } of BEHIND_THE_API.flatMap((name) => stack.statements(name, "secretsmanager:"))) {
    expect(Action).toEqual(["secretsmanager:GetSecretValue"]);
    expect(Resource).toEqual([expect.stringContaining(`:secret:${prefix}*`)]);
  }
});

test.each(BEHIND_THE_API)("%s can write only to runs, and can't read a key", (name) => {
  const writes = ["Put", "Update", "Delete", "BatchWrite"].flatMap((verb) => [...partitions(name, `dynamodb:${verb}`)]);
  expect(new Set(writes)).toEqual(new Set(["run#*"]));
  expect(["run#*", "connections"]).toEqual(expect.arrayContaining([...partitions(name, "dynamodb:")]));
  for (const { Resource } of stack.statements(name, "s3:PutObject"))
    expect(String(Resource)).toMatch(/^<.*>\/runs\/\*$/);
});

test("the functions that call models can delete nothing and start nothing", () => {
  for (const action of ["dynamodb:DeleteItem", "dynamodb:BatchWriteItem", "s3:Delete", "states:"]) {
    expect(allowedTo(action)).toEqual(["api", "finish", "housekeeping"]);
  }
});

test("whoever deletes objects can list and remove their versions", () => {
  expect(allowedTo("s3:ListBucketVersions")).toEqual(allowedTo("s3:Delete"));
  expect(allowedTo("s3:DeleteObjectVersion")).toEqual(allowedTo("s3:Delete"));
});

test.each(FUNCTIONS)("%s is told that an object is missing, not that it is forbidden", (name) => {
  const listing = stack.statements(name).find(({ Action }) => Action.includes("s3:ListBucket"));
  expect(listing).toMatchObject({ Resource: [`<${stack.one("S3::Bucket", "DataBucket").id}.Arn>`] });
  expect(listing?.Condition).toBeUndefined();
});

test("no model or tool can be called until the props name it", () => {
  expect([...allowedTo("bedrock:"), ...allowedTo("lambda:")]).toEqual([]);
});

test("no role has a managed policy, a wildcard action or all resources", () => {
  for (const role of stack.all("IAM::Role")) expect(role.Properties).not.toHaveProperty("ManagedPolicyArns");
  expect(JSON.stringify(stack.all("IAM::Policy"))).not.toMatch(/"(\w+:\w*)?\*"/);
});
