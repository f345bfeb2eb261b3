import { InvalidArgumentError } from "commander";
import { nameSchema } from "../../base/names.ts";
import { originProblem } from "../../base/origins.ts";

// Parsers for commander, which reports what they throw as wrong usage.

export type Pairs = ReadonlyMap<string, string>;

export function nonEmpty(text: string): string {
  if (text === "") throw new InvalidArgumentError("It must not be empty.");
  return text;
}

export function threadName(text: string): string {
  const [issue] = nameSchema.safeParse(text).error?.issues ?? [];
  if (issue) throw new InvalidArgumentError(`Not a thread's name: ${issue.message}.`);
  return text;
}

export function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `from ${least} up` : `from ${least} to ${most}`;
  return (text: string): number => {
    const number = Number(text);
    if (/^\d+$/.test(text) && number >= least && number <= most) return number;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

export function fraction(text: string): number {
  const number = Number(text);
  if (number > 0 && number < 1) return number;
  throw new InvalidArgumentError("It must be a number between 0 and 1, such as 0.3.");
}

export function positiveNumber(text: string): number {
  const number = Number(text);
  if (number > 0 && Number.isFinite(number)) return number;
  throw new InvalidArgumentError("It must be a number above 0, such as 2.5.");
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function origins(text: string, earlier?: string[]): string[] {
  const problem = originProblem(text);
  if (problem) throw new InvalidArgumentError(`It ${problem}.`);
  return repeated(text, earlier);
}

/** For a repeatable option such as `--input name=value`. The value may hold the separator too. */
export function pairs(separator: string): (text: string, earlier?: Pairs) => Pairs {
  return (text: string, earlier: Pairs = new Map()): Pairs => {
    const at = text.indexOf(separator);
    if (at < 1) throw new InvalidArgumentError(`Write it as name${separator}value.`);
    const name = text.slice(0, at);
    if (earlier.has(name)) throw new InvalidArgumentError(`"${name}" is given twice.`);
    return new Map(earlier).set(name, text.slice(at + separator.length));
  };
}

/** For an option that may be repeated, or hold several choices between commas. */
export function someOf<T extends string>(choices: readonly T[]): (text: string, earlier?: T[]) => T[] {
  const choose = (word: string): T => {
    const choice = choices.find((candidate) => candidate === word.trim());
    if (choice === undefined) throw new InvalidArgumentError(`Allowed choices are ${choices.join(", ")}.`);
    return choice;
  };
  return (text: string, earlier: T[] = []): T[] => [...new Set([...earlier, ...text.split(",").map(choose)])];
}
