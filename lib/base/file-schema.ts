import { z } from "zod";
import { MEDIA_TYPES, SHA256 } from "./files.ts";

export const fileNameSchema = z.string().regex(/^\P{Cc}{1,255}$/u, "must be one line of 1 to 255 characters");

export const sha256Schema = z.string().regex(SHA256, "must be a SHA-256 in lower-case hex");

export const fileSchema = z
  .object({
    name: z.string(),
    mediaType: z.enum(MEDIA_TYPES).describe("Judged by its bytes"),
    bytes: z.int().min(0),
    sha256: sha256Schema,
    pages: z.int().min(1).optional().describe("Of a PDF"),
  })
  .meta({ id: "File" });

export const attachmentSchema = z
  .object({
    input: z.string().describe("The input that holds it, which is what the model is told to call it"),
    file: fileSchema.optional().describe("Missing in a preview that was given no value for that input"),
  })
  .meta({ id: "Attachment" });
export type Attachment = z.infer<typeof attachmentSchema>;
