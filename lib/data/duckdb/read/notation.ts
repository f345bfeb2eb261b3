import type { DateOrder, Decimal } from "../../../store/dataset-options.ts";
import { DataError } from "../files.ts";
import type { Kind } from "./kinds.ts";
import type { Profile } from "./profile.ts";

/** For each decimal mark, which kinds of value are whole numbers and which are fractions. */
export const NUMBERS: Record<Decimal, { whole: Kind[]; fractions: Kind[] }> = {
  ".": { whole: ["comma-or-group", "comma-groups"], fractions: ["point", "point-or-group"] },
  ",": { whole: ["point-or-group", "point-groups"], fractions: ["comma", "comma-or-group"] },
};

const ANY_NUMBER: Kind[] = [
  "integer",
  "exponent",
  ...Object.values(NUMBERS).flatMap(({ whole, fractions }) => [...whole, ...fractions]),
];
const DAY_FIRST: Kind[] = ["dmy", "dmy-time"];
const MONTH_FIRST: Kind[] = ["mdy", "mdy-time"];
const EITHER_FIRST: Kind[] = ["dmy-or-mdy", "dmy-or-mdy-time"];

/** Infers the decimal mark from the numeric columns. Throws if their values are ambiguous or conflict. */
export function decimalOf(profiles: readonly Profile[], commaSeparated: boolean): Decimal {
  const numeric = profiles.filter((profile) =>
    profile.declared ? ["integer", "number"].includes(profile.declared) : !profile.findOutside(ANY_NUMBER),
  );
  const cite = (kinds: readonly Kind[]): string | undefined =>
    numeric.flatMap((profile) => {
      const example = profile.find(kinds);
      return example ? [profile.cite(example)] : [];
    })[0];
  const refusal = (problem: string): DataError =>
    new DataError(
      `${problem}. Pass --decimal . or --decimal , to say which, or keep the text with --type COLUMN=string`,
    );

  const point = cite(["point", "comma-groups"]);
  const comma = cite(["comma", "point-groups"]);
  if (point && comma) throw refusal(`${comma} implies a decimal comma, but ${point} implies a decimal point`);
  // In a comma-separated file, "1,2" is as often a list as a number, while 1.234 is almost always a fraction.
  if (comma && commaSeparated) throw refusal(`${comma} may or may not be a number with a decimal comma`);
  if (comma) return ",";
  const open = point ? undefined : cite(commaSeparated ? ["comma-or-group"] : ["comma-or-group", "point-or-group"]);
  if (open) throw refusal(`${open} could have a decimal mark or a thousands separator`);
  return ".";
}

/** Infers day or month first from a column's values. Throws if a column of dates is ambiguous or conflicts. */
export function dateOrderOf(profile: Profile): DateOrder | undefined {
  const dates: Kind[] = ["ymd", "ymd-time", ...DAY_FIRST, ...MONTH_FIRST, ...EITHER_FIRST];
  const dayFirst = profile.find(DAY_FIRST);
  const monthFirst = profile.find(MONTH_FIRST);
  const either = profile.find(EITHER_FIRST);
  const asText = `keep the text with --type ${profile.name}=string`;
  if (!profile.findOutside(dates)) {
    if (dayFirst && monthFirst) {
      const problem = `${profile.cite(dayFirst)} has the day first, but ${profile.cite(monthFirst)} has the month first`;
      throw new DataError(`${problem}. Mend the dates, or ${asText}`);
    }
    if (either && !dayFirst && !monthFirst) {
      const problem = `${profile.cite(either)} could have the day or the month first`;
      throw new DataError(`${problem}. Pass --date-order dmy or --date-order mdy, or ${asText}`);
    }
  }
  if (monthFirst) return "mdy";
  return dayFirst || either ? "dmy" : undefined;
}
