import { styleText } from "node:util";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** Styles are kept apart from the characters until the last moment, so that only ours ever become escape codes. */
export type Text = string | { style: Style; text: string } | Text[];

export type Destination = { isTTY?: boolean; hasColors?(): boolean };

/** Control characters but tab and newline, and the marks that reorder what is shown. */
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export function styled(style: Style, text: string): Text {
  return { style, text };
}

/** Spells them as JSON does, so a document stays valid and keeps its meaning. */
export function neutralise(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Anything but a terminal gets the characters as they are. */
export function render(text: Text, to: Destination = {}): string {
  if (Array.isArray(text)) return text.map((part) => render(part, to)).join("");
  if (typeof text === "string") return to.isTTY ? neutralise(text) : text;
  const characters = render(text.text, to);
  return to.isTTY && to.hasColors?.() ? styleText(text.style, characters, { validateStream: false }) : characters;
}

/** A heading with text of any length under it, after an empty line. */
export function section(heading: Text, body: string): Text[] {
  return ["", [styled("dim", "── "), heading], body.replace(/\n$/, "")];
}

/** Text of any length after a lead. Its later lines are indented as far, so that none passes for a line of ours. */
export function hanging(lead: string, text: string): string {
  return lead + text.trim().replace(/\r?\n/g, `\n${" ".repeat(lead.length)}`);
}

/** Aligns the cells in columns, and leaves no spaces at the end of a line. */
export function columns(rows: Text[][]): Text[] {
  const widthOf = (cell: Text = ""): number => render(cell).length;
  const widths = rows.reduce<number[]>((widest, row) => {
    for (const [index, cell] of row.entries()) widest[index] = Math.max(widest[index] ?? 0, widthOf(cell));
    return widest;
  }, []);
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => widthOf(cell) > 0);
    const gapAfter = (index: number): string => " ".repeat((widths[index] ?? 0) - widthOf(row[index]) + 2);
    return row.slice(0, last + 1).map((cell, index) => (index < last ? [cell, gapAfter(index)] : cell));
  });
}

/** Nothing at all without rows, so that a script can count lines. */
export function table(headings: string[], rows: Text[][]): Text[] {
  return rows.length === 0 ? [] : columns([headings.map((heading) => styled("dim", heading)), ...rows]);
}

/** Labelled values, less those that are empty. */
export function details(values: Record<string, Text | undefined>): Text[] {
  return columns(Object.entries(values).flatMap(([label, value]) => (value ? [[styled("dim", label), value]] : [])));
}
