import type { Schemas } from "../../client/index.ts";
import { timestamp } from "./quantities.ts";
import { details, type Style, styled, type Text, table } from "./text.ts";

type Schedule = Schemas["Schedule"];

const OUTCOME_STYLES: Record<Schemas["Tick"]["outcome"], Style> = {
  started: "green",
  skipped: "yellow",
  refused: "red",
};

export function scheduleTable(schedules: Schedule[]): Text[] {
  const rows = schedules.map(({ name, cron, timezone, target, nextAt, ticks: [last] }) => [
    name,
    cron,
    timezone,
    actionOf(target),
    timestamp(nextAt ?? "never"),
    last ? outcomeOf(last) : "none",
  ]);
  return table(["SCHEDULE", "CRON", "ZONE", "DOES", "NEXT", "LAST TICK"], rows);
}

export function scheduleLines({ name, cron, timezone, target, nextAt, ticks }: Schedule): Text[] {
  const settings = Object.entries(target)
    .filter(([key]) => !["experiment", "protocol", "backlog", "action"].includes(key))
    .map(([key, value]) => `${key} ${JSON.stringify(value)}`)
    .filter((setting) => !setting.endsWith(" {}"));
  const rows = ticks.map((tick) => [
    timestamp(tick.scheduledTime),
    outcomeOf(tick),
    tick.sweepId ?? tick.runId ?? tick.cause ?? "",
  ]);
  return [
    ...details({
      Schedule: name,
      When: `${cron} (${timezone})`,
      Does: actionOf(target),
      With: settings.join(", "),
      Next: timestamp(nextAt ?? "never"),
    }),
    ...(rows.length > 0 ? ["", ...table(["TICK", "OUTCOME", "DETAIL"], rows)] : []),
  ];
}

function actionOf(target: Schedule["target"]): string {
  if ("backlog" in target) return `${target.action} backlog ${target.backlog}`;
  return "experiment" in target ? `sweep ${target.experiment}` : `run ${target.protocol}`;
}

function outcomeOf({ outcome }: Schemas["Tick"]): Text {
  return styled(OUTCOME_STYLES[outcome], outcome);
}
