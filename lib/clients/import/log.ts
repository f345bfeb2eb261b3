import type { z } from "zod";
import { isObject, own } from "../../base/json.ts";

type Source = Record<string, unknown>;

/** Records what was read from an export, so that whatever was not can be listed. */
export class ImportLog {
  private readonly unread = new Map<Source, { where: string; keys: Set<string> }>();
  private readonly places = new Map<string, Set<string>>();

  note(where: string, message: string): void {
    this.places.set(message, (this.places.get(message) ?? new Set<string>()).add(where));
  }

  /** From now on, each non-empty key of `source` is reported unless `take` reads it. */
  open(where: string, source: Source, handled: readonly string[] = []): void {
    if (this.unread.has(source)) return;
    const keys = Object.keys(source).filter((key) => !handled.includes(key) && !isEmpty(source[key]));
    this.unread.set(source, { where, keys: new Set(keys) });
  }

  /** A value of another shape than `schema` is left unread. */
  take<T>(source: Source, key: string, schema: z.ZodType<T>): T | undefined {
    const value = own(source, key);
    const parsed = schema.safeParse(value);
    if (!parsed.success || isEmpty(value)) return undefined;
    this.unread.get(source)?.keys.delete(key);
    return parsed.data;
  }

  /** One line for each message, listing the places that it applies to. */
  close(): string[] {
    for (const { where, keys } of this.unread.values()) {
      if (keys.size > 0) this.note(where, `no equivalent for ${[...keys].join(", ")}`);
    }
    return Array.from(this.places, ([message, places]) => `${[...places].join(", ")}: ${message}`);
  }
}

function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) ? Object.keys(value).length === 0 : value === undefined || value === null || value === "";
}
