// A selection in the table is a set of row ids. As ranges, a million rows are two numbers.

/** From `start` up to, but not including, `end`. */
export type IdRange = [start: number, end: number];

/** The same ids in order, with no range empty or touching another. */
export function merged(ranges: IdRange[]): IdRange[] {
  const result: IdRange[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) result.push([start, end]);
  }
  return result;
}

export function without(ranges: IdRange[], [from, to]: IdRange): IdRange[] {
  return merged(
    ranges.flatMap(([start, end]): IdRange[] => [
      [start, Math.min(end, from)],
      [Math.max(start, to), end],
    ]),
  );
}

/** Whether merged ranges hold all of another. */
export function covers(ranges: IdRange[], [from, to]: IdRange): boolean {
  return ranges.some(([start, end]) => start <= from && to <= end);
}
