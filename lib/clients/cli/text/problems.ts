import type { Failure, LocatedProblem } from "../failure.ts";
import { count } from "./quantities.ts";
import { styled, type Text } from "./text.ts";

/** `file:line:column: path: message`, which editors can jump to. */
function faultLine(fault: LocatedProblem, { isWarning = false }: { isWarning?: boolean } = {}): Text {
  const { file, line, column, flag, path, message } = fault;
  const origin = flag ?? [file, line, column].filter((part) => part !== undefined).join(":");
  return [
    origin && styled("bold", `${origin}: `),
    isWarning ? styled("yellow", "warning: ") : "",
    path && !flag ? `${path}: ` : "",
    message,
  ];
}

export function warningLine(fault: LocatedProblem): Text {
  return faultLine(fault, { isWarning: true });
}

export function problemLines(faults: LocatedProblem[]): Text[] {
  return [...faults.map((fault) => faultLine(fault)), styled("red", `Found ${count(faults.length, "problem")}.`)];
}

export function failureLines({ problem: { errors, detail } }: Failure): Text[] {
  return errors?.length ? problemLines(errors) : [[styled("red", "error: "), detail]];
}
