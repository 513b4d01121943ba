import type { Check, FileReport } from '../engine/index.js';

const MICROSECONDS_PER_MS = 1000;
const CHECKS: Check[] = ['damaged', 'unchecked', 'content-matched', 'identical'];
const DAMAGED = CHECKS.indexOf('damaged');

type Explanation = Pick<FileReport, 'reason' | 'scores' | 'warnings' | 'measures'>;

/**
 * What only a job knows of each entry of a commit, in the catalog's order. It is kept in columns of
 * numbers, since a million entries must load in a moment.
 */
export interface Notes {
  checks: number[];
  encodeMicroseconds: (number | null)[];
  recoveryMicroseconds: (number | null)[];
  /** Indices into `explanations`, which the files of a frame share. */
  explained: number[];
  explanations: Explanation[];
}

function explanationOf({ reason, scores, warnings, measures }: Explanation): Explanation {
  return { reason, scores, warnings, measures };
}

function inMicroseconds(ms: number | null): number | null {
  return ms && Math.round(ms * MICROSECONDS_PER_MS);
}

function inMs(microseconds: number | null = null): number | null {
  return microseconds && microseconds / MICROSECONDS_PER_MS;
}

export function notesOf(entries: FileReport[]): Notes {
  const indices = new Map<string, number>();
  const explained = entries.map((entry) => {
    const key = JSON.stringify(explanationOf(entry));
    if (!indices.has(key)) indices.set(key, indices.size);
    return indices.get(key) ?? 0;
  });
  return {
    checks: entries.map(({ check }) => CHECKS.indexOf(check)),
    encodeMicroseconds: entries.map(({ encodeMs }) => inMicroseconds(encodeMs)),
    recoveryMicroseconds: entries.map(({ recoveryMs }) => inMicroseconds(recoveryMs)),
    explained,
    explanations: Array.from(indices.keys(), (key) => JSON.parse(key)),
  };
}

export function showDamage({ checks }: Notes): boolean {
  return checks.includes(DAMAGED);
}

/** Does nothing if damage has taken entries from the catalog, since the rest have then moved. */
export function applyNotes(entries: FileReport[], notes: Notes, withChecks: boolean): void {
  if (notes.checks.length !== entries.length) return;
  entries.forEach((entry, index) => {
    Object.assign(entry, notes.explanations[notes.explained[index] ?? -1]);
    entry.encodeMs = inMs(notes.encodeMicroseconds[index]);
    entry.recoveryMs = inMs(notes.recoveryMicroseconds[index]);
    if (withChecks) entry.check = CHECKS[notes.checks[index] ?? -1] ?? 'unchecked';
    // Its warning tells of damage to another copy.
    else if (notes.checks[index] === DAMAGED) entry.warnings = [];
  });
}

/** Takes what is known of each path from reports on another commit. Later reports win. */
export function carryOver(entries: FileReport[], reports: FileReport[]): void {
  const byPath = new Map(reports.map((report) => [report.path, report]));
  for (const entry of entries) {
    const known = byPath.get(entry.path);
    if (!known || known.sha256 !== entry.sha256) continue;
    const { check, encodeMs, recoveryMs } = known;
    Object.assign(entry, explanationOf(known), { check, encodeMs, recoveryMs });
  }
}
