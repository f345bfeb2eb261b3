import { stringify } from "yaml";
import { z } from "zod";
import { patchOf } from "../../base/patch.ts";
import { invalid } from "../../base/refusal.ts";
import type { Platform } from "../../platform/platform.ts";
import { asDocument } from "../children.ts";
import type { Protocol } from "../schema.ts";
import { checkGivenOrDraft, loadRevision } from "./revisions.ts";

export const comparisonSchema = z
  .object({
    from: z.number().int().describe("The revision that the diff starts from"),
    patch: z
      .string()
      .describe("A unified diff of the two as YAML, with defaults filled in. Empty if they are the same"),
  })
  .meta({ id: "ProtocolDiff" });

type Request = { from?: number; revision?: number; protocol?: unknown };

async function targetOf(platform: Platform, name: string, { revision, protocol }: Request): Promise<Protocol> {
  if (revision !== undefined && protocol !== undefined) {
    throw invalid([{ path: "revision", message: 'can\'t be given together with "protocol"' }]);
  }
  if (revision !== undefined) return (await loadRevision(platform, name, revision)).protocol;
  const checked = await checkGivenOrDraft(platform, name, protocol);
  if (!checked.protocol) throw invalid(checked.problems);
  return checked.protocol;
}

/** Compares what would run, so comments, layout and a default that is spelled out make no difference. */
export async function compareProtocol(
  platform: Platform,
  name: string,
  request: Request,
): Promise<z.infer<typeof comparisonSchema>> {
  const from = await loadRevision(platform, name, request.from);
  const to = await targetOf(platform, name, request);
  const yamlOf = (protocol: Protocol): string =>
    stringify(asDocument(protocol), { lineWidth: 0, aliasDuplicateObjects: false });
  return { from: from.revision, patch: patchOf(yamlOf(from.protocol), yamlOf(to)) };
}
