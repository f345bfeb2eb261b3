import type { Problem } from "../../../base/problem.ts";

export type FileProblem = Problem & { file: string };

/** A note tells of what was changed or left out. A fault stops the import. */
export class Findings {
  readonly faults: FileProblem[] = [];
  private readonly subjects = new Map<string, string[]>();

  note(subject: string, message: string): void {
    this.subjects.set(message, [...(this.subjects.get(message) ?? []), subject]);
  }

  fault(file: string, problem: Problem): void {
    this.faults.push({ ...problem, file });
  }

  /** One line for each message, with all that it holds for. */
  get notes(): string[] {
    return Array.from(this.subjects, ([message, subjects]) =>
      `${subjects.join(", ")}: ${message}`.replace(/\s+/g, " "),
    );
  }
}
