import { isTooDeep } from "../../base/json.ts";
import { infinitiesIn, parseUnrounded } from "../../base/numbers.ts";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "string" && value.trim() === "");
}

export function textOf(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** A finite number, or one written in decimal. Undefined for a run of digits too long for a number to hold. */
export function numberOf(value: unknown): number | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  const text = typeof value === "string" ? value.trim() : "";
  if (!DECIMAL.test(text)) return undefined;
  const number = Number(text);
  const isExact = /^[+-]?\d+$/.test(text) ? Number.isSafeInteger(number) : Number.isFinite(number);
  return isExact ? number : undefined;
}

/** Undefined for a text that is not JSON, or that parsing would change. */
export function jsonIn(text: string): unknown {
  try {
    const parsed = parseUnrounded(text, "whole");
    const [rounded] = infinitiesIn(parsed);
    return rounded || isTooDeep(parsed) ? undefined : parsed;
  } catch {
    return undefined;
  }
}

/** A dataset keeps a list or an object as JSON text. This gives it back, and any other value as it is. */
export function structured(value: unknown): unknown {
  return (typeof value === "string" && /^\s*[[{]/.test(value) ? jsonIn(value) : undefined) ?? value;
}
