import { isObject, own } from "../../base/json.ts";
import { INEXACT, inexactNumbers } from "../../base/numbers.ts";
import { answerText } from "../../protocol/answer-text.ts";
import { ApiError, type Schemas } from "../client/index.ts";
import { alreadyClosed, type PersonRequest } from "../client/requests.ts";
import type { Pairs } from "./arguments.ts";
import type { Cli } from "./cli.ts";
import { invalid, refusal } from "./failure.ts";
import { typedValue } from "./files/inputs.ts";
import { formFields } from "./text/request.ts";
import { hanging } from "./text/text.ts";

export type Answer = Schemas["Answer"];

export function readRequest(cli: Cli, id: string): Promise<PersonRequest> {
  return cli.connect().request((client) => client.GET("/v1/requests/{id}", { params: { path: { id } } }));
}

/** If another answer stands, the refusal says whose it is, and what it was. */
export async function sendAnswer(cli: Cli, id: string, body: Answer): Promise<PersonRequest> {
  try {
    return await cli
      .connect()
      .retry((client) => client.POST("/v1/requests/{id}/answer", { params: { path: { id } }, body }));
  } catch (error) {
    if (!(error instanceof ApiError && error.problem.status === 409)) throw error;
    const closed = await readRequest(cli, id);
    const said = closed.answer && answerText(closed.answer);
    throw refusal(409, `${alreadyClosed(closed)}${said ? `\n${hanging("  Theirs: ", said)}` : ""}`);
  }
}

export function readArguments(json: string): Record<string, unknown> {
  const refuse = (message: string): Error => invalid([{ path: "arguments", message }]);
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    value = undefined;
  }
  if (!isObject(value)) throw refuse('must be a JSON object, such as {"amount": 20}');
  const [rounded] = inexactNumbers(json, "whole");
  if (rounded) throw refuse(`${rounded.join(".")} ${INEXACT}; give it as a string`);
  return value;
}

/** An undeclared name is passed on, for the API to refuse with advice. */
export function readFields(request: PersonRequest, texts: Pairs): Record<string, unknown> {
  const declared = formFields(request);
  const read = (name: string, text: string): unknown =>
    typedValue(own(declared, name)?.type ?? "string", text, (message) =>
      invalid([{ path: `fields.${name}`, message }]),
    );
  return Object.fromEntries([...texts].map(([name, text]) => [name, read(name, text)]));
}
