import type { Attachment } from "../../base/file-schema.ts";
import { isFile } from "../../base/files.ts";
import { own } from "../../base/json.ts";
import { Placeholder } from "../prompt/blocks.ts";
import { attachedInputs } from "./attach-schema.ts";

/** What goes with a message. An optional input without a value attaches nothing. */
export function attachmentsOf(
  attach: string[] | undefined,
  input: Record<string, unknown>,
): { attachments?: Attachment[] } {
  const attachments = attachedInputs(attach).flatMap((name): Attachment[] => {
    const file = own(input, name);
    if (file instanceof Placeholder) return [{ input: name }];
    return isFile(file) ? [{ input: name, file }] : [];
  });
  return attachments.length > 0 ? { attachments } : {};
}
