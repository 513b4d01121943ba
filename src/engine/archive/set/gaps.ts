// What the parts of a set say of others that are not there.
import { groupsOf } from '../../base/collections.js';
import { partNameOf, type PartRecord } from './records.js';

const ANY_JOB = '*';

/** The missing parts of one commit, as far as the others show them. A star stands for what is not known of a name. */
export function gapsAmong(parts: { record: PartRecord }[], replaced: Set<string>): string[] {
  const records = parts.map(({ record }) => record);
  const { commit = 0, shares = 0 } = records[0] ?? {};
  const byShare = new Map(
    groupsOf(records, ({ share }) => share).map((some) => [some[0]?.share, some]),
  );
  const gaps: string[] = [];
  // One more share holds what was noticed at the end, if anything was.
  for (let share = 1; share <= shares || byShare.has(share); share++) {
    const present = byShare.get(share) ?? [];
    const places = new Set(present.map(({ place }) => place));
    const highest = present.reduce((most, { place }) => Math.max(most, place), 0);
    const last = present.some(({ isLast }) => isLast) ? highest : highest + 1;
    for (let place = 1; place <= last; place++)
      if (!places.has(place)) gaps.push(partNameOf({ commit, share, place }, ANY_JOB));
  }
  const names = new Set(records.map(({ name }) => name));
  const siblings = new Set(records.flatMap(({ beside }) => beside));
  return [...gaps, ...[...siblings].filter((name) => !names.has(name) && !replaced.has(name))];
}

/** The first part of a commit of which nothing is there, though a later one follows it. */
export const firstPartOf = (commit: number): string =>
  partNameOf({ commit, share: 1, place: 1 }, ANY_JOB);
