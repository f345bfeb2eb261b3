import { A2A_PROTOCOL_VERSION, AgentCard } from "@a2a-js/sdk";
import { kindOfFile, MEDIA_TYPES } from "../../../../lib/base/files.ts";
import { loadRevision } from "../../../../lib/protocol/catalog/revisions.ts";
import type { Input } from "../../../../lib/protocol/fields.ts";
import type { Protocol } from "../../../../lib/protocol/schema.ts";
import { textInputsOf } from "../../../../lib/service/conversation/message.ts";
import type { RouteRequest } from "../../route.ts";

const MODES = ["text/plain", "application/json"];

function inputModesOf({ inputs }: Protocol): string[] {
  const files = Object.values(inputs).filter(({ type }) => type === "file");
  const accepted = MEDIA_TYPES.filter((mediaType) =>
    files.some(({ accept }) => accept?.includes(kindOfFile({ mediaType })) ?? true),
  );
  return [...new Set([...MODES, ...accepted])];
}

function describeInput([name, input]: [string, Input]): string {
  const type = input.enum ? `one of ${input.enum.join(", ")}` : input.type;
  const notes = [type, ...(input.default === undefined ? [] : ["optional"])].join(", ");
  return `${name} (${notes})${input.description ? `: ${input.description}` : ""}`;
}

/** A card has no place for a schema, so it says in words what a message must hold. */
function usageOf(protocol: Protocol): string {
  const { chosen } = textInputsOf(protocol);
  const inputs = Object.entries(protocol.inputs);
  const asText = inputs.filter(([name]) => name === chosen);
  const asFiles = inputs.filter(([, { type }]) => type === "file");
  const asData = inputs.filter(([name, { type }]) => name !== chosen && type !== "file");
  const lines = [
    ...asText.map((input) => `The message's text is its input ${describeInput(input)}`),
    ...asFiles.map((input) => `A raw part is its input ${describeInput(input)}`),
    ...(asData.length > 0 ? ["A data part gives these inputs by name:", ...asData.map(describeInput)] : []),
  ];
  return lines.join("\n") || "It takes no input: send the data part {}";
}

export async function respondWithCard(
  request: RouteRequest<{ protocol: string }, unknown, unknown>,
): Promise<Response> {
  const name = request.params.protocol;
  const { protocol, revision } = await loadRevision(request.platform, name);
  const url = `${request.http.baseUrl}/a2a/${name}`;
  const card = AgentCard.fromJSON({
    name,
    description: `Runs the Consort protocol ${name}.`,
    version: String(revision),
    supportedInterfaces: ["JSONRPC", "HTTP+JSON"].map((protocolBinding) => ({
      url,
      protocolBinding,
      protocolVersion: A2A_PROTOCOL_VERSION,
    })),
    capabilities: { streaming: true, pushNotifications: false, extendedAgentCard: false },
    securitySchemes: { key: { httpAuthSecurityScheme: { scheme: "Bearer", description: "A Consort API key" } } },
    securityRequirements: [{ schemes: { key: { list: ["run"] } } }],
    defaultInputModes: inputModesOf(protocol),
    defaultOutputModes: MODES,
    skills: [{ id: name, name, description: usageOf(protocol), tags: ["consort"] }],
  });
  return Response.json(AgentCard.toJSON(card));
}
