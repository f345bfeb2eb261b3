import type { DateOrder, Decimal } from "../../../store/dataset-options.ts";
import type { Column } from "../../../store/tables.ts";
import { DataError } from "../files.ts";
import type { Kind } from "./kinds.ts";
import { dateOrderOf, NUMBERS } from "./notation.ts";
import type { Profile, ValueExample } from "./profile.ts";

/** A type, and the kinds of value that it can hold without loss. */
type Candidate = { type: Column["type"]; kinds: Kind[] };

/** Matches formatted numbers and dates that stay text: $5, 12 kg, (3.5), 15-Jan-2024, Jan 15, 2024 or 1/2/24. */
const FORMATTED = [
  /^[-(]?\p{Sc}?\s?\p{Nd}[\p{Nd}.,．]*\s?(?:[-)%\p{Sc}]|[\p{L}°/]{1,4})$|^-?\p{Sc}\s?\d|^[０-９]/u,
  /^(?:\d\d?[-. ]+\p{L}{3,9}|\p{L}{3,9}\.? \d\d?)[-., ]+\d{2,4}$|^\d\d?\/\d\d?\/\d\d$/u,
];

export type Typing = { type: Column["type"]; decimal: Decimal; dateOrder?: DateOrder; notes: string[] };

/** The declared type, or else the narrowest that holds every value of the column. */
export function typeColumn(profile: Profile, decimal: Decimal, statedOrder: DateOrder | undefined): Typing {
  const { declared } = profile;
  if (declared === "string" || (!declared && profile.examples.length === 0)) {
    return { type: "string", decimal, notes: [] };
  }
  const dateOrder = statedOrder ?? dateOrderOf(profile);
  const candidates = candidatesFor(decimal, dateOrder, declared !== undefined).filter(
    ({ type }) => !declared || type === declared,
  );
  const fit = candidates.find(({ kinds }) => !profile.findOutside(kinds));
  if (fit) return { type: fit.type, decimal, dateOrder, notes: notesOn(profile, statedOrder ? undefined : dateOrder) };

  const { type, misfit, share } = nearestFit(profile, candidates);
  const problem = `${profile.cite(misfit)} doesn't fit the type ${type}`;
  const advice = misfit.kind === "text" ? ". If it means a missing value, pass it to --null-value" : "";
  if (declared) throw new DataError(`${problem}, which --type gives it${advice}`);
  if (share >= 0.5) return { type: "string", decimal, notes: [`${problem}, so the column is text${advice}`] };
  const formatted = profile.examples.find(({ value }) => FORMATTED.some((pattern) => pattern.test(value)));
  const notes = formatted
    ? [`${profile.cite(formatted)} is not a plain number or an ISO date, so the column is text`]
    : [];
  return { type: "string", decimal, notes };
}

/** The possible types, narrowest first. A declared type may also drop leading zeros and round long numbers. */
function candidatesFor(decimal: Decimal, order: DateOrder | undefined, declared: boolean): Candidate[] {
  const { whole, fractions } = NUMBERS[decimal];
  const integers: Kind[] = declared ? ["integer", "code", ...whole] : ["integer", ...whole];
  const rounded: Kind[] = declared ? ["long", "overlong"] : [];
  const dates: Kind[] = order ? ["ymd", order, "dmy-or-mdy"] : ["ymd"];
  const times: Kind[] = order ? ["ymd-time", `${order}-time`, "dmy-or-mdy-time"] : ["ymd-time"];
  return [
    { type: "boolean", kinds: ["boolean"] },
    { type: "integer", kinds: [...integers, "long"] },
    { type: "number", kinds: [...integers, ...fractions, "exponent", ...rounded] },
    { type: "date", kinds: dates },
    { type: "timestamp", kinds: [...dates, ...times] },
    { type: "timestamp", kinds: ["zoned-time"] },
  ];
}

/** The type that holds the largest share of the values, and the first value that it doesn't hold. */
function nearestFit(
  profile: Profile,
  candidates: readonly Candidate[],
): { type: Column["type"]; misfit: ValueExample; share: number } {
  const count = (examples: readonly ValueExample[]): number => examples.reduce((sum, { count }) => sum + count, 0);
  const [nearest] = candidates
    .flatMap(({ type, kinds }) => {
      const misfit = profile.findOutside(kinds);
      const held = count(profile.examples.filter(({ kind }) => kinds.includes(kind)));
      return misfit ? [{ type, misfit, share: held / count(profile.examples) }] : [];
    })
    .sort((a, b) => b.share - a.share);
  if (!nearest) throw new Error("Every type fits the column");
  return nearest;
}

function notesOn(profile: Profile, provenOrder: DateOrder | undefined): string[] {
  const note = (kinds: readonly Kind[], decision: string): string[] => {
    const example = profile.find(kinds);
    return example ? [`${profile.cite(example)} ${decision}`] : [];
  };
  return [
    ...note(["marker"], "was read as a missing value, as were any like it"),
    ...note(["zoned-time"], "has a time zone, so the column was converted to UTC"),
    ...(provenOrder ? note([provenOrder, `${provenOrder}-time`], `shows that its dates are ${provenOrder}`) : []),
  ];
}
