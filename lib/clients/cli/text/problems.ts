import type { Failure, LocatedProblem } from "../failure.ts";
import { count } from "./quantities.ts";
import { styled, type Text } from "./text.ts";

/** `file:line:column: path: message`, which editors can jump to. */
function problemLine(problem: LocatedProblem, label: Text = ""): Text {
  const { file, line, column, flag, path, message } = problem;
  const origin = flag ?? [file, line, column].filter((part) => part !== undefined).join(":");
  return [origin && styled("bold", `${origin}: `), label, path && !flag ? `${path}: ` : "", message];
}

export function warningLine(problem: LocatedProblem): Text {
  return problemLine(problem, styled("yellow", "warning: "));
}

export function problemLines(problems: LocatedProblem[]): Text[] {
  return [
    ...problems.map((problem) => problemLine(problem)),
    styled("red", `Found ${count(problems.length, "problem")}.`),
  ];
}

export function failureLines({ problem: { errors, detail } }: Failure): Text[] {
  return errors?.length ? problemLines(errors) : [[styled("red", "error: "), detail]];
}
