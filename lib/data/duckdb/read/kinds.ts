/** What a value could be, judged by its spelling alone. A column's type follows from the kinds in it. */
export type Kind =
  | "text"
  | "marker" // NA, NULL: missing among numbers, but a word among words
  | "boolean"
  | "integer"
  | "long" // fits a BIGINT, but a DOUBLE would round it
  | "overlong"
  | "code" // 007, +4930123456
  | "exponent" // 1e5
  | "point" // 1.5, 1,234.5
  | "comma" // 1,5, 1.234,5
  | "point-or-group" // 1.234
  | "comma-or-group" // 1,234
  | "point-groups" // 1.234.567
  | "comma-groups" // 1,234,567
  | "ymd"
  | "dmy"
  | "mdy"
  | "dmy-or-mdy"
  | "ymd-time"
  | "dmy-time"
  | "mdy-time"
  | "dmy-or-mdy-time"
  | "zoned-time";

/** Characters that can only group digits. */
export const GROUP_MARKS = " \u00a0\u202f'’";

const MAX_TYPED_LENGTH = 400;
const SHORT_INTEGER = /^-?(?:0|[1-9]\d{0,14})$/;
const PLAIN_FRACTION = /^-?(?:0|[1-9]\d{0,14})\.(?:\d\d?|\d{4,20})$/;
const PLAIN_DATE = /^[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])$/;
const MAY_HAVE_TYPE = /^\s*(?:[-+−.,\d#\\tfn]|$)/i;
const MARKER = /^(?:na|n\/a|#n\/a|nan|null|\\n|)$/i;
const SPACED_INTEGER = new RegExp(String.raw`^[1-9]\d{0,2}(?:[${GROUP_MARKS}]\d{3}){1,4}$`);
const POINT = fractionPattern(".", ",");
const COMMA = fractionPattern(",", ".");
const TIME = String.raw`(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,6}0*)?)?`;
const ZONE = String.raw`(?<=:\d\d:[\d.]+)(?:Z|[+-](?:0\d|1[0-4])(?::?[0-5]\d)?)`;
const YEAR_FIRST = new RegExp(String.raw`^(\d{4})([-/])(\d\d?)\2(\d\d?)(?:[T ](${TIME})(${ZONE})?)?$`);
const YEAR_LAST = new RegExp(String.raw`^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?: (${TIME}))?$`);

export function kindOf(text: string): Kind {
  // The commonest spellings come first, since this runs for every value of a file.
  if (isDigit(text) || SHORT_INTEGER.test(text)) return "integer";
  if (PLAIN_FRACTION.test(text)) return "point";
  if (PLAIN_DATE.test(text)) return "ymd";
  if (!MAY_HAVE_TYPE.test(text)) return "text";
  const value = text.trim();
  if (value.length > MAX_TYPED_LENGTH) return "text";
  if (/^[-+−.,\d]/.test(value)) return numberKind(value.replace(/^−/, "-")) ?? dateKind(value) ?? "text";
  if (/^(?:true|false)$/i.test(value)) return "boolean";
  return MARKER.test(value) ? "marker" : "text";
}

function isDigit(text: string): boolean {
  return text.length === 1 && text.charCodeAt(0) >= 0x30 && text.charCodeAt(0) <= 0x39;
}

function fractionPattern(decimal: string, group: string): RegExp {
  const whole = String.raw`0|[1-9]\d*|[1-9]\d{0,2}(?:[${group}${GROUP_MARKS}]\d{3})+`;
  return new RegExp(String.raw`^(?:${whole})?[${decimal}]\d+(?:[eE][-+]?\d+)?$`);
}

function numberKind(value: string): Kind | undefined {
  const digits = value.replace(/^[-+]/, "");
  if (/^\d+$/.test(digits)) return integerKind(value);
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) return digits.includes(".") ? "point-or-group" : "comma-or-group";
  if (/[eE]/.test(digits) && !fitsDouble(digits)) return undefined;
  if (POINT.test(digits)) return "point";
  if (COMMA.test(digits)) return "comma";
  if (/^(?:0|[1-9]\d*)[eE][-+]?\d+$/.test(digits)) return "exponent";
  if (/^[1-9]\d{0,2}(?:,\d{3}){2,4}$/.test(digits)) return "comma-groups";
  if (/^[1-9]\d{0,2}(?:\.\d{3}){2,4}$/.test(digits)) return "point-groups";
  return SPACED_INTEGER.test(digits) ? "integer" : undefined;
}

function integerKind(value: string): Kind {
  const integer = BigInt(value);
  if (BigInt.asIntN(64, integer) !== integer) return "overlong";
  if (/^[-+]?0\d|^\+\d{8}/.test(value)) return "code";
  return Number.isSafeInteger(Number(integer)) ? "integer" : "long";
}

/** False if the exponent would turn the number into infinity or zero. */
function fitsDouble(digits: string): boolean {
  const number = Number(digits.replace(",", "."));
  return Number.isFinite(number) && (number !== 0 || /^[0.,]*[eE]/.test(digits));
}

function dateKind(value: string): Kind | undefined {
  const yearFirst = YEAR_FIRST.exec(value);
  if (yearFirst) {
    const [, year, , month, day, time, zone] = yearFirst;
    if (!isDate(Number(year), Number(month), Number(day))) return undefined;
    if (zone) return "zoned-time";
    return time ? "ymd-time" : "ymd";
  }
  const yearLast = YEAR_LAST.exec(value);
  if (!yearLast) return undefined;
  const [, first, , second, year, time] = yearLast;
  const dayFirst = isDate(Number(year), Number(second), Number(first));
  const monthFirst = isDate(Number(year), Number(first), Number(second));
  if (dayFirst && monthFirst) return time ? "dmy-or-mdy-time" : "dmy-or-mdy";
  if (dayFirst) return time ? "dmy-time" : "dmy";
  if (monthFirst) return time ? "mdy-time" : "mdy";
  return undefined;
}

function isDate(year: number, month: number, day: number): boolean {
  if (year < 1 || month < 1 || month > 12 || day < 1) return false;
  return day <= 28 || day <= new Date(Date.UTC(year, month, 0)).getUTCDate();
}
