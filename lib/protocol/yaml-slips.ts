import type { LineCounter } from "yaml";
import type { Steps } from "../base/pace.ts";
import { colonsIn, isClosing, isOpening, type Line, linesOf, marginAt, type Token } from "./yaml-lines.ts";
import { type Level, type Misfit, Outline } from "./yaml-outline.ts";
import type { TextProblem } from "./yaml-tree.ts";

// The parser says where it gave up, in the grammar's terms. This finds what the author did, which is often on another
// line. No message quotes the text, since it may hold a secret.

/** Lines to read past the error, to learn how the file is indented. */
const LINES_AHEAD = 200;
const KEY = /^[\w.<-]+$/;
const LONGEST_MARGIN = 200;

/** The usual slip that explains a syntax error at this offset, if there is one. */
export function* slipAt(text: string, errorAt: number, lines: LineCounter): Steps<TextProblem | undefined> {
  const outline = new Outline(text);
  let found: TextProblem | Misfit | undefined = oddCharacter(text, errorAt);
  let previous: Line | undefined;
  let linesPast = 0;
  for (const line of found ? [] : linesOf(text)) {
    if (!line) {
      yield;
      continue;
    }
    const { tokens, end } = line;
    const above = outline.last;
    const misfit = outline.add(line);
    // The error is on the line of the slip, or next to it.
    if (end >= errorAt && linesPast === 0) {
      found ??=
        oddCharacter(text, tokens[0].offset) ??
        bareKey(text, previous, line) ??
        misfit ??
        missingColon(text, tokens, above) ??
        unquoted(tokens) ??
        unclosed(tokens) ??
        secondColon(tokens, outline);
    }
    if (tokens[0].offset > errorAt && ++linesPast > LINES_AHEAD) break;
    previous = line;
  }
  return found && "around" in found ? misaligned(found, outline, lines) : found;
}

/** Tabs, and debris from pasting, on the line of this offset. */
function oddCharacter(text: string, at: number): TextProblem | undefined {
  const offset = at - marginAt(text, at).length;
  const [line = ""] = text.slice(offset, offset + LONGEST_MARGIN).split("\n", 1);
  if (line.startsWith("```")) return { offset, message: "remove the Markdown fence" };
  if (/^ *\t/.test(line)) return { offset, message: "this line is indented with a tab; use spaces" };
  const space = /^[ -]*(?:[\w.-]+:)?\u00a0/.exec(line)?.[0];
  if (space) return { offset: offset + space.length - 1, message: "this is a no-break space; type a plain one" };
  return undefined;
}

function unquoted(tokens: Token[]): TextProblem | undefined {
  for (const [index, { type, source, offset }] of tokens.entries()) {
    const [before, next] = [tokens[index - 1], tokens[index + 1]];
    if (source === "{" && next?.source === "{") {
      const where = before?.type === "scalar" ? "holds {{ inside brackets" : "starts with {{";
      return { offset, message: `quote text that ${where}` };
    }
    if (type !== "single-quoted-scalar" && type !== "double-quoted-scalar") continue;
    const runsOn = next?.type === "scalar";
    // A quote that is left open ends at the next one, which was meant to open another text.
    if (!isClosed(source) || (runsOn && source.includes("\n"))) {
      return { offset, message: "this quote is never closed" };
    }
    if (runsOn) {
      const inner = source.startsWith("'") ? "''" : '\\"';
      return { offset, message: `text goes on after its closing quote; quote all of it, with ${inner} for one inside` };
    }
  }
  return undefined;
}

function isClosed(quoted: string): boolean {
  const mark = quoted.charAt(0);
  return quoted
    .slice(1)
    .replace(mark === "'" ? /''/g : /\\./gs, "")
    .endsWith(mark);
}

function unclosed(tokens: Token[]): TextProblem | undefined {
  const open: Token[] = [];
  for (const token of tokens) {
    if (isOpening(token)) open.push(token);
    if (!isClosing(token)) continue;
    if ((open.at(-1)?.source === "[") !== (token.source === "]")) break;
    open.pop();
  }
  const last = open.at(-1);
  return last && { offset: last.offset, message: `this ${last.source} is never closed` };
}

function missingColon(text: string, tokens: Token[], above: Level | undefined): TextProblem | undefined {
  const [first, next] = tokens.filter(({ type }) => type !== "seq-item-ind");
  if (first?.type !== "scalar") return undefined;
  const isValue = !above || (above.opens && marginAt(text, first.offset).length > above.indent);
  const isAlone = first === tokens[0] && !isValue && (next === undefined || next.type === "block-scalar-header");
  // Without its colon, a key runs on into the next.
  const runsOn = first.source.includes("\n") && next?.type === "map-value-ind";
  return isAlone || runsOn ? needsColon(first, above?.kind === "text") : undefined;
}

/** A first key that lacks its colon passes for a value, until a comment ends it and more follows. */
function bareKey(text: string, previous: Line | undefined, { tokens: [next] }: Line): TextProblem | undefined {
  const [first, second] = previous?.tokens ?? [];
  if (first?.type !== "scalar" || second) return undefined;
  return marginAt(text, next.offset).length >= marginAt(text, first.offset).length ? needsColon(first) : undefined;
}

function needsColon({ source, offset }: Token, followsText = false): TextProblem {
  if (/^[\w.-]+:\S/.test(source)) return { offset, message: "put a space after the colon" };
  const orText = followsText ? ", or more indentation if it belongs to the text above" : "";
  return { offset, message: `this line needs a colon after its key${orText}` };
}

/** In `a: b: c`, either the text holds a colon, or `b` is a key on the next line that is indented too far. */
function secondColon(tokens: Token[], outline: Outline): TextProblem | Misfit | undefined {
  const [, colon] = colonsIn(tokens);
  const value = colon && tokens[tokens.indexOf(colon) - 1];
  if (!colon || value?.type !== "scalar") return undefined;
  const key = value.source.slice(value.source.lastIndexOf("\n") + 1).trim();
  if (!value.source.includes("\n") || !KEY.test(key.replace(/^- +/, ""))) {
    return { offset: colon.offset, message: "quote text that holds a colon, or write it as a block after |" };
  }
  const offset = value.offset + value.source.length - key.length;
  const own: Token = { ...value, offset, source: key };
  return outline.add({ tokens: [own, colon], end: colon.offset });
}

function misaligned(misfit: Misfit, outline: Outline, lines: LineCounter): TextProblem {
  const told = ({ offset, indent }: Level, advice: string): TextProblem => ({
    offset,
    message: `this line is indented by ${spaces(indent)}; ${advice}`,
  });
  const earlier = outline.strayBefore(misfit);
  if (earlier) return told(earlier.stray, `make it ${earlier.meant}`);
  const { line, around } = misfit;
  const alike = around.filter(({ kind }) => (kind === "text") === (line.kind === "text"));
  const choices = (alike.length > 0 ? alike : around).map(
    ({ offset, indent }) => `line ${lines.linePos(offset).line} (${spaces(indent)})`,
  );
  return told(line, choices.length > 0 ? `line it up with ${choices.join(" or ")}` : "a list must start under a key");
}

function spaces(count: number): string {
  return count === 1 ? "1 space" : `${count} spaces`;
}
