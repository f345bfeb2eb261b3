/**
 * For each item of `now`, the index of its counterpart in `before`, if it has one. Equal items are paired in order. An
 * item without an equal gets the one that had its place, since they may differ only in what no prompt shows. No index
 * is given twice, so a repeated item never borrows the work of its twin.
 */
export function matchItems(before: readonly unknown[], now: readonly unknown[]): (number | undefined)[] {
  const places = new Map<string, number[]>();
  for (let index = before.length - 1; index >= 0; index--) {
    const key = JSON.stringify(before[index]);
    const equals = places.get(key) ?? [];
    equals.push(index);
    places.set(key, equals);
  }
  const matches = now.map((item) => places.get(JSON.stringify(item))?.pop());
  const taken = new Set(matches);
  let next = 0;
  return matches.map((match) => {
    const place = match ?? (next < before.length && !taken.has(next) ? next : undefined);
    taken.add(place);
    if (place !== undefined) next = place + 1;
    return place;
  });
}
