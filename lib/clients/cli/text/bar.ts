import { styled, type Text } from "./text.ts";

const CELLS = 24;

/** `share` is from 0 to 1. */
export function bar(share: number): Text {
  const filled = Math.floor(share * CELLS);
  return [styled("cyan", "█".repeat(filled)), styled("dim", "░".repeat(CELLS - filled))];
}
