import { STORED_TYPES } from "../shape.ts";
import { literal } from "../sql.ts";
import { GROUP_MARKS } from "./kinds.ts";
import type { Profile } from "./profile.ts";
import type { Typing } from "./typing.ts";

/** SQL that converts an instant to UTC. A cast would depend on the machine's time zone. */
export function inUtc(instant: string): string {
  return `make_timestamp(epoch_us(${instant}))`;
}

/** SQL that gives a column of staged text its type. The profile has shown that every value will convert. */
export function conversionOf(text: string, profile: Profile, { type, decimal, dateOrder }: Typing): string {
  if (type === "string") return text;
  let value = text;
  if (profile.isPadded) value = `regexp_replace(${value}, '^[\\s\\v\\pZ\\x{feff}]+|[\\s\\v\\pZ\\x{feff}]+$', '', 'g')`;
  if (profile.find(["marker"])) {
    // Makes markers such as NA null: every real value here has a digit, or is true or false.
    value = `CASE WHEN regexp_matches(${text}, '\\d|true|false', 'i') THEN ${value} END`;
  }
  if (type === "integer" || type === "number") {
    // `translate` deletes the characters that have no counterpart.
    const marks = `−${decimal}${decimal === "." ? "," : "."}${GROUP_MARKS}`;
    if (profile.hasMarks || decimal === ",") value = `translate(${value}, ${literal(marks)}, '-.')`;
  } else if (dateOrder) {
    const yearFirst = dateOrder === "dmy" ? "\\3-\\2-\\1" : "\\3-\\1-\\2";
    value = `regexp_replace(${value}, '^(\\d\\d?)[-/.](\\d\\d?)[-/.](\\d{4})', '${yearFirst}')`;
  }
  return profile.find(["zoned-time"])
    ? inUtc(`CAST(${value} AS TIMESTAMPTZ)`)
    : `CAST(${value} AS ${STORED_TYPES[type]})`;
}
