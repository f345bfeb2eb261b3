/** What the stack tells a Lambda. Each function gets only the variables of the services that it uses. */
export type Variable =
  | "POWERTOOLS_SERVICE_NAME"
  | "CONSORT_TABLE"
  | "CONSORT_BUCKET"
  | "CONSORT_SECRET_PREFIX"
  | "CONSORT_ADMIN_KEY_SECRET"
  | "CONSORT_MACHINE_ARN_PREFIX";

export function variable(name: Variable): string {
  const value = process.env[name];
  if (!value) throw new Error(`The environment variable ${name} is not set for this function`);
  return value;
}
