import type { Problem } from "../../../base/problem.ts";

export type FileProblem = Problem & { file: string };

/** A note says what was changed or left out. A problem stops the import. */
export class Findings {
  readonly problems: FileProblem[] = [];
  private readonly subjects = new Map<string, string[]>();

  note(subject: string, message: string): void {
    this.subjects.set(message, [...(this.subjects.get(message) ?? []), subject]);
  }

  reject(file: string, problem: Problem): void {
    this.problems.push({ ...problem, file });
  }

  /** One line for each message, listing its subjects. */
  get notes(): string[] {
    return Array.from(this.subjects, ([message, subjects]) =>
      `${subjects.join(", ")}: ${message}`.replace(/\s+/g, " "),
    );
  }
}
