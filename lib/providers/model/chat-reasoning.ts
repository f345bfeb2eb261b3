import { z } from "zod";
import type { Replay } from "../../store/replay.ts";

// Chat Completions has no standard field for reasoning. Each server needs its own field sent back after a tool call.

const text = z.string().optional().catch(undefined);
const detailSchema = z.record(z.string(), z.json());
type Detail = z.infer<typeof detailSchema>;

const fieldsSchema = z.object({
  reasoning: text,
  reasoning_content: text,
  reasoning_text: text,
  reasoning_opaque: text,
  reasoning_details: z.array(detailSchema).optional().catch(undefined),
});

const eventSchema = z.object({
  choices: z.array(z.object({ delta: fieldsSchema.nullish(), message: fieldsSchema.nullish() })),
});

/** The kinds of detail that stream in pieces, and the key that holds each piece. Any other comes whole. */
const PIECE_KEYS = new Map<unknown, string>([
  ["reasoning.text", "text"],
  ["reasoning.summary", "summary"],
]);

/** Collects a reply's reasoning under the names that its server gave it. */
export class ChatReasoning {
  /** The approximate size in bytes of `reasoning_details` or the longest text field, whichever is larger. */
  size = 0;
  private detailBytes = 0;
  private readonly texts = new Map<string, string>();
  private readonly details: Detail[] = [];

  add(event: unknown): void {
    if (typeof event !== "object" || event === null || !("choices" in event)) return;
    const [choice] = eventSchema.safeParse(event).data?.choices ?? [];
    const { reasoning_details: details = [], ...texts } = choice?.delta ?? choice?.message ?? {};
    for (const detail of details) this.addDetail(detail);
    for (const [name, piece] of Object.entries(texts)) {
      if (!piece) continue;
      const whole = (this.texts.get(name) ?? "") + piece;
      this.texts.set(name, whole);
      this.size = Math.max(this.size, whole.length);
    }
  }

  fields(): Replay["fields"] {
    return { ...Object.fromEntries(this.texts), ...(this.details.length > 0 && { reasoning_details: this.details }) };
  }

  /** A signature covers a whole block, so the streamed pieces are merged before they are sent back. */
  private addDetail(detail: Detail): void {
    const last = this.details.at(-1);
    const key = PIECE_KEYS.get(detail.type);
    const continues = key && last && last.type === detail.type && last.index === detail.index && !last.signature;
    if (continues) {
      const given = Object.entries(detail).filter(([, value]) => value !== null && value !== "");
      Object.assign(last, Object.fromEntries(given), { [key]: `${last[key] ?? ""}${detail[key] ?? ""}` });
    } else {
      this.details.push(detail);
    }
    this.detailBytes += continues ? String(detail[key] ?? "").length : JSON.stringify(detail).length;
    this.size = Math.max(this.size, this.detailBytes);
  }
}
