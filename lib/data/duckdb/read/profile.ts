import { quote } from "../../../base/phrases.ts";
import type { Column } from "../../../store/tables.ts";
import { type Kind, kindOf } from "./kinds.ts";

/** The first value of one kind in a column, and the number of values of that kind. */
export type ValueExample = { kind: Kind; value: string; file: string; line: number; count: number };

/** A JSON string stays text unless it is an ISO date or time, for which JSON has no type of its own. */
const ISO_KINDS: readonly Kind[] = ["ymd", "ymd-time", "zoned-time"];

/** Every kind of value that a column holds, in either half. Its size doesn't grow with the rows. */
export class Profile {
  readonly name: string;
  readonly declared: Column["type"] | undefined;
  readonly #examples = new Map<Kind, ValueExample>();
  #last: ValueExample | undefined;
  /** Whether any value has spaces around it. Like `hasMarks`, it spares plain columns a slow conversion. */
  isPadded = false;
  /** Whether any value has a character, such as a thousands separator, that DuckDB can't parse in a number. */
  hasMarks = false;

  constructor(name: string, declared: Column["type"] | undefined) {
    this.name = name;
    this.declared = declared;
  }

  add(value: string, isString: boolean, file: string, line: number): void {
    let kind = kindOf(value);
    if (isString && !this.declared && !ISO_KINDS.includes(kind)) kind = "text";
    if (this.#last?.kind !== kind) {
      this.#last = this.#examples.get(kind) ?? { kind, value, file, line, count: 0 };
      this.#examples.set(kind, this.#last);
    }
    this.#last.count += 1;
    if (value.length > 1 && kind !== "text" && /[^-+.\deE]/.test(value)) {
      this.isPadded ||= value.trim().length < value.length;
      this.hasMarks = true;
    }
  }

  /** In the order in which they first appear, without markers of missing values. */
  get examples(): ValueExample[] {
    return [...this.#examples.values()].filter(({ kind }) => kind !== "marker");
  }

  find(kinds: readonly Kind[]): ValueExample | undefined {
    return [...this.#examples.values()].find(({ kind }) => kinds.includes(kind));
  }

  findOutside(kinds: readonly Kind[]): ValueExample | undefined {
    return this.examples.find(({ kind }) => !kinds.includes(kind));
  }

  /** The start of a message about a value: `a.csv, line 7: "1,234" in column "price"`. */
  cite({ file, line, value }: ValueExample): string {
    return `${file}, line ${line}: ${quote(value)} in column ${quote(this.name)}`;
  }
}
