import type { FileReport } from '../engine/index.js';
import type { EntryOutline } from '../engine/inspect/outline.js';

const MICROSECONDS_PER_MS = 1000;

type Explanation = Pick<FileReport, 'reason' | 'scores' | 'warnings' | 'measures'>;

/**
 * What a job knew of each entry of a commit and the archive does not hold, in the catalog's order.
 * It is kept in columns of numbers, since a million entries must load in a moment. A column that
 * would say nothing is empty.
 */
export interface Notes {
  encodeMicroseconds: (number | null)[];
  recoveryMicroseconds: (number | null)[];
  /** Indices into `explanations`, which the files of a frame share. */
  explained: number[];
  explanations: Explanation[];
}

function timeColumn(times: (number | null)[]): (number | null)[] {
  if (times.every((ms) => ms === null)) return [];
  return times.map((ms) => ms && Math.round(ms * MICROSECONDS_PER_MS));
}

function inMs(microseconds: number | null = null): number | null {
  return microseconds && microseconds / MICROSECONDS_PER_MS;
}

/** `known` is what jobs have reported of each of the entries that the archive lists. */
export function notesOf(listed: FileReport[], known: (FileReport | undefined)[]): Notes {
  const indices = new Map<string, number>();
  const explained = listed.map((entry, index) => {
    const { reason, scores, warnings, measures, check } = known[index] ?? entry;
    const key = JSON.stringify({
      reason: entry.reason === null ? reason : null,
      scores: entry.scores.length === 0 ? scores : [],
      // The warning of a damaged file is about one copy only.
      warnings: check === 'damaged' ? [] : warnings,
      measures,
    } satisfies Explanation);
    if (!indices.has(key)) indices.set(key, indices.size);
    return indices.get(key) ?? 0;
  });
  const timesOf = (time: 'encodeMs' | 'recoveryMs'): (number | null)[] =>
    timeColumn(
      listed.map((entry, at) => (entry[time] === null ? (known[at]?.[time] ?? null) : null)),
    );
  return {
    encodeMicroseconds: timesOf('encodeMs'),
    recoveryMicroseconds: timesOf('recoveryMs'),
    explained,
    explanations: Array.from(indices.keys(), (key) => JSON.parse(key)),
  };
}

/** With the times of a verification. A copy that has lost entries has none to give for the rest. */
export function withRecoveryTimes(notes: Notes, verified: FileReport[]): Notes {
  if (verified.length < Math.max(notes.explained.length, notes.recoveryMicroseconds.length)) {
    return notes;
  }
  return { ...notes, recoveryMicroseconds: timeColumn(verified.map((file) => file.recoveryMs)) };
}

/** Fills in what is blank, unless damage has taken entries from the catalog and moved the rest. */
export function applyNotes(entries: EntryOutline[], notes: Notes): void {
  const fitting = <Cell>(column: Cell[]): Cell[] =>
    column.length === entries.length ? column : [];
  fitting(notes.encodeMicroseconds).forEach((time, index) => {
    (entries[index] as EntryOutline).encodeMs ??= inMs(time);
  });
  fitting(notes.recoveryMicroseconds).forEach((time, index) => {
    (entries[index] as EntryOutline).recoveryMs ??= inMs(time);
  });
  fitting(notes.explained).forEach((number, index) => {
    const entry = entries[index] as EntryOutline;
    const warnings = notes.explanations[number]?.warnings;
    if (warnings && entry.warnings.length === 0) entry.warnings = warnings;
  });
}

/** The same for the fields that only a whole report has. It is entry `index` of `entries`. */
export function explained(
  report: FileReport,
  notes: Notes,
  index: number,
  entries: number,
): FileReport {
  const noted =
    notes.explained.length === entries && notes.explanations[notes.explained[index] ?? -1];
  if (!noted) return report;
  const scores = report.scores.length > 0 ? report.scores : noted.scores;
  return { ...report, reason: report.reason ?? noted.reason, scores, measures: noted.measures };
}

/** For each entry, the report on the same bytes under the same path. Later reports win. */
export function reportsOn(
  entries: FileReport[],
  reports: FileReport[],
): (FileReport | undefined)[] {
  const byPath = new Map(reports.map((report) => [report.path, report]));
  return entries.map(({ path, sha256 }) => {
    const known = byPath.get(path);
    return known?.sha256 === sha256 ? known : undefined;
  });
}
