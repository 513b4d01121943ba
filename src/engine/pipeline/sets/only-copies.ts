// An add that seems unfinished may have counted: its folder and the index may be from a backup, and a
// gap may be a part that is away. So its parts go unasked only while their sources are as they were.
import { stampNow } from './look-again.js';
import type { SourceItem } from './plan-items.js';
import { locationOf } from './plan-walk.js';
import type { SetJob } from './set-job.js';

function isAsPlanned({ roots }: SetJob, { type, path, stamp }: SourceItem): boolean {
  try {
    return stampNow(type, locationOf(roots, path)[1]) === stamp;
  } catch {
    return false;
  }
}

/** Those among these parts of a job that it could not write again. */
export function onlyCopiesAmong(set: SetJob, names: string[]): string[] {
  const { commit, shares } = set.plan;
  if (commit === 1) return [];
  const shareOf = (name: string): number => Number(name.split('-')[1]);
  const hasChanged = (share: number): boolean =>
    share <= shares.length &&
    set
      .itemsOf('share', share)
      .some((item) => (item.type === 'file' || item.type === 'link') && !isAsPlanned(set, item));
  const changed = new Set([...new Set(names.map(shareOf))].filter(hasChanged));
  return names.filter((name) => changed.has(shareOf(name)));
}
