import type { Run, Schemas } from "../../client/index.ts";
import { cost, duration, timestamp, usageCells, usageSummary } from "./quantities.ts";
import { columns, details, type Style, section, styled, type Text, table } from "./text.ts";

type Outcome = Schemas["StoryOutcome"]["outcome"];
type Status = Schemas["RunStatus"] | Schemas["NodeStatus"] | Schemas["Backlog"]["board"][string] | Outcome;

const STATUS_STYLES: Record<Status, Style> = {
  pending: "dim",
  running: "cyan",
  paused: "yellow",
  completed: "green",
  awaiting_operator: "yellow",
  limit_reached: "red",
  cancelled: "yellow",
  failed: "red",
  skipped: "dim",
  backlog: "dim",
  ready_for_dev: "dim",
  in_progress: "cyan",
  review: "cyan",
  done: "green",
  deferred: "red",
  escalated: "yellow",
};

export const SCRIPTED_NOTICE = styled("yellow", "Scripted: replies came from a rules file, not from a model.");

export function statusText(status: Status, text: string = status): Text {
  return styled(STATUS_STYLES[status], text);
}

export function isActive({ status }: { status: Status }): boolean {
  return status === "pending" || status === "running";
}

export type DisplayStatus = Schemas["NodeStatus"] | Outcome;

/** An ended story's status is its outcome, except an escalated one in an active run, which may have resumed. */
export function nodesOf(run: Run): [string, Omit<Run["nodes"][string], "status"> & { status: DisplayStatus }][] {
  const ended = (run.stories ?? []).filter(({ outcome }) => outcome !== "escalated" || !isActive(run));
  const outcomes = new Map(ended.map(({ key, outcome }) => [key, outcome]));
  return Object.entries(run.nodes).map(([id, node]) => [id, { ...node, status: outcomes.get(id) ?? node.status }]);
}

export function causeOf({ error }: Run): string | undefined {
  return error ? `${error.node ? `${error.node}: ` : ""}${error.message} (${error.code})` : undefined;
}

export function retryNotice({ message, at }: NonNullable<Run["nodes"][string]["retry"]>): string {
  const wait = Date.parse(at) - Date.now();
  return `trying again${wait > 0 ? ` in ${duration(wait)}` : ""}: ${message.replace(/\s+/g, " ")}`;
}

/** The output or, if the last node gave only fields, those. */
export function answerOf({ output, fields }: Pick<Run, "output" | "fields">): string {
  return output?.trim() ? output : fieldsOf(fields) || (output ?? "");
}

export function fieldsOf(fields: Run["fields"]): string {
  return Object.keys(fields).length > 0 ? JSON.stringify(fields, null, 2) : "";
}

function tagsOf({ tags }: Run): string {
  return Object.entries(tags)
    .map(([name, value]) => `${name}:${value}`)
    .join(" ");
}

export function runsTable(runs: Run[]): Text[] {
  return table(
    ["RUN", "PROTOCOL", "STATUS", "STARTED", "COST", "TAGS"],
    runs.map((run) => [
      run.id,
      run.backlog ? `${run.backlog} (backlog ${run.action})` : `${run.protocol}@${run.revision}`,
      [statusText(run.status), run.scripted ? " (scripted)" : ""],
      timestamp(run.createdAt),
      run.usage.costUsd === null ? "unknown" : cost(run.usage.costUsd),
      tagsOf(run),
    ]),
  );
}

export function runLines(run: Run, transcript: Schemas["Message"][]): Text[] {
  const fields = fieldsOf(run.fields);
  const rows = nodesOf(run).map(([id, node]) => [id, statusText(node.status), ...usageCells(node.usage)]);
  return [
    ...details({
      Run: styled("bold", run.id),
      Protocol: run.backlog ? undefined : `${run.protocol}, revision ${run.revision}`,
      Backlog: run.backlog && `${run.backlog}, ${run.action}`,
      Status: statusText(run.status),
      Cause: causeOf(run),
      Started: `${timestamp(run.createdAt)} by ${run.createdBy.name}`,
      Took: run.stoppedAt ? duration(Date.parse(run.stoppedAt) - Date.parse(run.createdAt)) : undefined,
      Usage: usageSummary(run.usage),
      Tags: tagsOf(run),
    }),
    ...(run.scripted ? [SCRIPTED_NOTICE] : []),
    ...(rows.length > 0 ? ["", ...columns(rows)] : []),
    ...Object.entries(run.nodes).flatMap(([id, { retry }]) => (retry ? [`${id} is ${retryNotice(retry)}`] : [])),
    ...transcript.flatMap(messageSection),
    ...(fields ? section(styled("bold", "Fields"), fields) : []),
  ];
}

function messageSection(message: Schemas["Message"]): Text[] {
  const state = message.state ? ` (${message.state})` : "";
  const heading = [styled("bold", `${message.from} → ${message.to}`), state];
  return section(heading, message.parts.map((part) => part.text).join("\n"));
}
