import { CST, Lexer } from "yaml";

/** `text` is the body of a block scalar. */
export type Token = { type: CST.TokenType | "text"; source: string; offset: number; depth: number };

/** A line with all that runs on from it: brackets, a scalar of several lines, or a block's text. */
export type Line = { tokens: [Token, ...Token[]]; end: number };

const UNSEEN = new Set(["space", "comment", "doc-mode", "doc-start", "doc-end", "directive-line", "anchor", "tag"]);
const TOKENS_PER_STEP = 1000;
/** Whoever reads a line does so without a pause. */
const MOST_TOKENS_IN_LINE = 50_000;

export function isOpening({ type }: Pick<Token, "type">): boolean {
  return type === "flow-map-start" || type === "flow-seq-start";
}

export function isClosing({ type }: Pick<Token, "type">): boolean {
  return type === "flow-map-end" || type === "flow-seq-end";
}

/** Those outside brackets. */
export function colonsIn(tokens: Token[]): Token[] {
  return tokens.filter(({ type, depth }) => type === "map-value-ind" && depth === 0);
}

/** Splits text that need not be valid YAML, up to any line that is too long. Yields undefined where it can pause. */
export function* linesOf(text: string): Generator<Line | undefined> {
  let tokens: Token[] = [];
  let [offset, depth, count] = [0, 0, 0];
  let isScalarNext = false;
  function* endLine(): Generator<Line> {
    const [first, ...rest] = tokens;
    if (first) yield { tokens: [first, ...rest], end: offset };
    [tokens, depth] = [[], 0];
  }

  for (const source of new Lexer().lex(text)) {
    if (++count % TOKENS_PER_STEP === 0) yield undefined;
    if (tokens.length > MOST_TOKENS_IN_LINE) return;
    const isInBlock = tokens.at(-1)?.type === "block-scalar-header";
    const type: Token["type"] = isScalarNext ? (isInBlock ? "text" : "scalar") : (CST.tokenType(source) ?? "scalar");
    // The lexer's markers take no room in the text.
    const isMarker: boolean = !isScalarNext && [CST.SCALAR, CST.DOCUMENT, CST.FLOW_END].some((mark) => mark === source);
    isScalarNext = isMarker && source === CST.SCALAR;
    if (isClosing({ type })) depth = Math.max(0, depth - 1);
    if (!isMarker && type !== "newline" && !UNSEEN.has(type)) tokens.push({ type, source, offset, depth });
    if (isOpening({ type })) depth++;
    if (!isMarker) offset += source.length;
    if (type === "text" || type === "flow-error-end" || (type === "newline" && depth === 0 && !isInBlock)) {
      yield* endLine();
    }
  }
  yield* endLine();
}

/** What comes before an offset on its line. */
export function marginAt(text: string, offset: number): string {
  return offset === 0 ? "" : text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
}
