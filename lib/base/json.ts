/** The deepest nesting of lists and objects accepted anywhere, so that recursion over a value is safe. */
export const MAX_DEPTH = 64;
export const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep`;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Looks up an own property, so that a name such as `constructor` never finds an inherited one. */
export function own<T>(record: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

/** Undefined if the path doesn't exist. */
export function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => {
    if (Array.isArray(value)) return /^(0|[1-9]\d*)$/.test(key) ? value[Number(key)] : undefined;
    return isObject(value) ? own(value, key) : undefined;
  }, root);
}

export function isTooDeep(value: unknown, levelsLeft: number = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((child) => isTooDeep(child, levelsLeft - 1));
}

/** Whether any text or key holds half of a surrogate pair, which UTF-8 can't encode. */
export function hasLoneSurrogate(value: unknown): boolean {
  if (typeof value === "string") return /\p{Surrogate}/u.test(value);
  if (Array.isArray(value)) return value.some(hasLoneSurrogate);
  return isObject(value) && Object.entries(value).some(hasLoneSurrogate);
}
