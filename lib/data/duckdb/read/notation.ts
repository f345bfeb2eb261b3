import type { DateOrder, Decimal } from "../../../store/dataset-options.ts";
import { DataError } from "../files.ts";
import type { Kind } from "./kinds.ts";
import type { Profile } from "./profile.ts";

/** The kinds of number that depend on the decimal mark, by what they are under each. */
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

/** The one decimal mark that the table's columns of numbers prove. Throws if it matters and they prove none, or both. */
export function decimalOf(profiles: readonly Profile[], commaSeparated: boolean): Decimal {
  const numeric = profiles.filter((profile) =>
    profile.declared ? ["integer", "number"].includes(profile.declared) : !profile.findOutside(ANY_NUMBER),
  );
  const cite = (kinds: readonly Kind[]): string | undefined =>
    numeric.flatMap((profile) => {
      const sighting = profile.find(kinds);
      return sighting ? [profile.cite(sighting)] : [];
    })[0];
  const refusal = (problem: string): DataError =>
    new DataError(
      `${problem}. Pass --decimal . or --decimal , to say which, or keep the text with --type COLUMN=string`,
    );

  const point = cite(["point", "comma-groups"]);
  const comma = cite(["comma", "point-groups"]);
  if (point && comma) throw refusal(`${comma} implies a decimal comma, but ${point} implies a decimal point`);
  // Between commas, "1,2" is as often a list as a number, while 1.234 is how every program writes a fraction.
  if (comma && commaSeparated) throw refusal(`${comma} may or may not be a number with a decimal comma`);
  if (comma) return ",";
  const open = point ? undefined : cite(commaSeparated ? ["comma-or-group"] : ["comma-or-group", "point-or-group"]);
  if (open) throw refusal(`${open} could have a decimal mark or a thousands separator`);
  return ".";
}

/** The order that a column's own dates prove. Throws if it is all dates and they prove none, or both. */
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
