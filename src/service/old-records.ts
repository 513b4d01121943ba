// Version 0.1.0 kept the checks of one copy in the record of each commit.
import type { Check, Damage } from '../engine/index.js';
import { firstThere, placeOfFile, sightingsAmong } from './changed-originals.js';
import { checksOf, type Copy, isDamaged } from './copies.js';
import { placeOf } from './nested-sources.js';
import type { Notes } from './notes.js';
import type { JobRecord } from './job-record.js';

const CHECKS: Check[] = ['damaged', 'unchecked', 'content-matched', 'identical'];
/** That is now looked up each time, since it ends when the archive is moved. */
const PLACE_WARNING = 'The archive lies inside ';

export interface OldRecord extends Omit<JobRecord, 'changed'> {
  changed: string[];
  checkup: { time: string; damage: Damage[]; uncommittedBytes: number } | null;
  /** The stamp of the copy that was checked. */
  checkedFile: string;
  notes: Notes & { checks: number[] };
}

export function isOld(record: JobRecord | OldRecord): record is OldRecord {
  return 'checkedFile' in record;
}

/** Version 0.1.0 named the copy by the path that was opened, which may lead through a link. */
export function stampOfOld({ checkedFile }: OldRecord): string {
  const [path, ...marks] = JSON.parse(checkedFile) as [string, ...unknown[]];
  return JSON.stringify([placeOf(path), ...marks]);
}

/** What holds for every copy. */
export function upgraded(old: OldRecord): JobRecord {
  const { checks, ...notes } = old.notes;
  const ofDamage = new Set(
    notes.explained.filter((_, at) => CHECKS[checks[at] ?? -1] === 'damaged'),
  );
  const explanations = notes.explanations.map((explanation, number) =>
    ofDamage.has(number) ? { ...explanation, warnings: [] } : explanation,
  );
  const { sources, followed, packed, lateOmissions, changed } = old;
  const warnings = packed?.warnings.filter((text) => !text.startsWith(PLACE_WARNING)) ?? [];
  return {
    sources,
    followed,
    packed: packed && { ...packed, warnings },
    lateOmissions,
    changed: changed.map((path) => {
      const [at] = firstThere(sightingsAmong(sources, path));
      return { path, place: at ? placeOfFile(at.location) : null, stamp: '' };
    }),
    notes: { ...notes, explanations },
  };
}

/** The copy with the record's checks, unless a job has since learnt better. */
export function withOldChecks(copy: Copy, digest: string, { checkup, notes }: OldRecord): Copy {
  if (!checkup || digest in copy.commits) return copy;
  const entries = notes.checks.map((check, at) => ({
    check: CHECKS[check] ?? 'unchecked',
    warnings: notes.explanations[notes.explained[at] ?? -1]?.warnings ?? [],
  }));
  const { time, damage, uncommittedBytes } = checkup;
  const own = { ...copy, damage, commits: { [digest]: checksOf(entries, time) } };
  if (!isDamaged(own) && (copy.doubted || isDamaged(copy))) return copy;
  return {
    ...copy,
    damage: copy.damage.length > 0 ? copy.damage : damage,
    uncommittedBytes: Math.max(copy.uncommittedBytes, uncommittedBytes),
    commits: { ...copy.commits, ...own.commits },
  };
}
