import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { mediaTypesOf, resolved } from "./description.ts";
import type { Reply } from "./wire.ts";

/** Its own protocol's tests judge its bodies, and how it refuses. What holds for every adapter is judged here. */
function adapterFault(operation, status: number, type: string, text: string): string | undefined {
  if (text.includes("Consort could not answer") || /"code":\s*-32603/.test(text))
    return "answered with an internal error";
  const isDescribed = status >= 400 || text === "" || mediaTypesOf(operation).includes(type.split(";")[0]);
  return isDescribed ? undefined : `answered as "${type}", which isn't described`;
}

/** Says how a reply departs from the description, by a validator that shares nothing with the server's schemas. */
export function conformanceTo(description) {
  const ajv = addFormats(new Ajv({ allowUnionTypes: true, strictTuples: false })).addKeyword("components");
  const validators = new Map();
  ajv.addSchema({ components: description.components }, "api");

  function misfit(schema, value: unknown) {
    if (!validators.has(schema)) {
      validators.set(schema, ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"$ref":"#', '"$ref":"api#'))));
    }
    const validate = validators.get(schema);
    if (validate(value)) return undefined;
    return validate.errors
      .map((error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`)
      .join();
  }

  return function faultOf(operation, { status, type = "", text }: Reply): string | undefined {
    // A 502 is the word of a tool's server, passed on.
    if (status >= 500 && status !== 502) return `answered ${status}`;
    if (operation.isAdapter && !type.startsWith("application/problem+json"))
      return adapterFault(operation, status, type, text);
    const described = operation.responses[status] ?? (status >= 400 ? operation.responses.default : undefined);
    if (!described) return `answered ${status}, which isn't described`;
    const { content } = resolved(description, described);
    if (!content) return text === "" ? undefined : "sent a body where none is described";
    const media = content[type] ?? content[type.split(";")[0]];
    if (!media) return `answered as "${type}", which isn't described`;
    const value = type.includes("json") ? JSON.parse(text) : text;
    if (status >= 400 && value.status !== status) return `answered ${status} with a document that says ${value.status}`;
    if (status === 422 && !value.errors?.length) return "answered 422 with no errors";
    return misfit(media.schema, value);
  };
}
