export type Range = [from: number, to: number];

/** The same bytes, as few ranges as possible, in order. */
export function joined(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [from, to] of ranges.toSorted(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else result.push([from, to]);
  }
  return result;
}

export function allWithin(needed: Range[], offered: Range[]): boolean {
  const union = joined(offered);
  return needed.every(([from, to]) => union.some(([low, high]) => low <= from && to <= high));
}

/** How many of the items pass `test`, where all that do come first. */
export function countLeading<T>(items: readonly T[], test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}
