import { MAX_DEPTH } from "../base/json.ts";
import { colonsIn, type Line, marginAt } from "./yaml-lines.ts";

/** The latest line at one depth of indentation. `opens` is true if it has no value, so a deeper line may follow. */
export type Level = { kind: "key" | "item" | "text"; offset: number; indent: number; isFirst: boolean; opens: boolean };

/** A line, and the levels on either side of it, none of which it lines up with. */
export type Misfit = { line: Level; around: Level[]; stack: Level[] };

const USUAL_STEP = 2;

/** Follows the indentation of a text, line by line. */
export class Outline {
  readonly #text: string;
  readonly #steps = new Map([[USUAL_STEP, 0.5]]);
  readonly #stack: Level[] = [];
  #latest: Level | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  /** The latest line, or the first line of its text if it ended in a block. */
  get last(): Level | undefined {
    return this.#stack.at(-1);
  }

  /** A line that fits nowhere is left out. */
  add(line: Line): Misfit | undefined {
    const [first, ...inner] = this.#levelsOf(line);
    if (!first) return undefined;
    this.#countStep(first, inner.at(-1) ?? first);
    const stack = this.#stack;
    const at = stack.findLastIndex(({ indent }) => indent <= first.indent);
    const [outer, deeper] = [stack[at], stack[at + 1]];
    const isSibling = outer?.indent === first.indent;
    const isStrayItem = first.kind === "item" && outer?.kind === "key" && (!outer.opens || deeper !== undefined);
    if (isSibling ? isStrayItem : deeper || outer?.opens === false) {
      const around = (isSibling ? [deeper] : [outer, deeper]).flatMap((level) => level ?? []);
      return { line: first, around, stack: [...stack] };
    }
    stack.length = isSibling ? at : at + 1;
    stack.push({ ...first, isFirst: !isSibling }, ...inner);
    return undefined;
  }

  /** Lines are judged by the first at their level, so a slip in that one shows only at the next. */
  strayBefore({ line, around, stack }: Misfit): { stray: Level; meant: number } | undefined {
    const [step = USUAL_STEP] = [...this.#steps].sort((a, b) => b[1] - a[1])[0] ?? [];
    for (const level of around.filter(({ isFirst, kind }) => isFirst && (kind === line.kind || kind === "text"))) {
      // A key that follows a dash moves with it.
      const start = level.offset - level.indent;
      const stray = stack.find(({ offset }) => offset >= start) ?? level;
      const parent = stack[stack.indexOf(stray) - 1];
      const meant = parent ? parent.indent + step : 0;
      if (stray.isFirst && line.indent - level.indent === meant - stray.indent) return { stray, meant };
    }
    return undefined;
  }

  /** An odd step counts for less, since one stray space makes two of them. */
  #countStep(first: Level, last: Level): void {
    const step = this.#latest?.opens ? first.indent - this.#latest.indent : 0;
    if (step > 0) this.#steps.set(step, (this.#steps.get(step) ?? 0) + (step % 2 === 0 ? 1 : 0.6));
    this.#latest = last;
  }

  /** `- a: |` opens three: the item, its key, and the block's text. */
  #levelsOf({ tokens }: Line): Level[] {
    const level = (kind: Level["kind"], offset: number, opens: boolean): Level => {
      const margin = marginAt(this.#text, offset);
      // An anchor or a tag may come between the indentation and the token.
      const indent = /^[ -]*/.exec(margin)?.[0].length ?? 0;
      return { kind, offset: offset - margin.length + indent, indent, isFirst: true, opens };
    };
    const content = tokens.find(({ type }) => type !== "seq-item-ind");
    const items = content ? tokens.slice(0, tokens.indexOf(content)) : tokens;
    const levels = items.slice(0, MAX_DEPTH).map(({ offset }) => level("item", offset, !content));
    const [colon, second] = colonsIn(tokens);
    const last = tokens.at(-1);
    if (content && colon) levels.push(level("key", content.offset, colon === last));
    else if (content && items.length === 0) levels.push(level("text", content.offset, false));
    const textAt = last?.type === "text" && !second ? last.source.search(/\S/) : -1;
    if (last && textAt >= 0) levels.push(level("text", last.offset + textAt, false));
    return levels;
  }
}
