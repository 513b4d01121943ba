import { dirname } from 'node:path';
import type { NestedSource } from '../contract/plan.js';
import { realPath } from '../engine/store/disk.js';

export interface SortedSources {
  /** Those that the job is given. */
  sources: string[];
  nested: NestedSource[];
}

/** Where a source's data lies. The scan says what is wrong with one that has no such place. */
export function placeOf(source: string): string {
  try {
    return realPath(source);
  } catch {
    return source;
  }
}

/** Sets aside the sources that another one holds, since they would be packed twice. */
export function sortSources(chosen: string[]): SortedSources {
  const owners = new Map(chosen.toReversed().map((source) => [placeOf(source), source]));
  const outermostAt = (place: string): string | undefined =>
    (dirname(place) === place ? undefined : outermostAt(dirname(place))) ?? owners.get(place);
  const sorted: SortedSources = { sources: [], nested: [] };
  for (const source of new Set(chosen)) {
    const within = outermostAt(placeOf(source)) ?? source;
    if (within === source) sorted.sources.push(source);
    else sorted.nested.push({ source, within });
  }
  return sorted;
}
