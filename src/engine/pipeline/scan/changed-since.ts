import { causeOf } from '../../base/errors.js';
import type { PathText } from '../../base/path-text.js';
import type { Omission } from '../../reports.js';
import type { Job } from '../job.js';
import type { Input } from './input.js';

export const CHANGED_LATE = 'it changed after it was packed';
export const APPEARED = 'it appeared while the job ran';

export function uncheckable(error: unknown): string {
  return `it was packed, but can no longer be checked for changes: ${causeOf(error)}`;
}

/** The sources that are no longer as they were read. The archive holds them as they were. */
export async function changedSince(
  sources: Iterable<[PathText, Input]>,
  job: Job,
): Promise<Omission[]> {
  const changed: Omission[] = [];
  for (const [path, input] of sources) {
    try {
      if (input.changed()) changed.push({ path, reason: CHANGED_LATE, missing: true });
    } catch (error) {
      changed.push({ path, reason: uncheckable(error), missing: true });
    }
    await job.advance();
  }
  return changed;
}
