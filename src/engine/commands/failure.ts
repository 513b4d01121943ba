import { ColdframeError, causeOf } from '../base/errors.js';
import type { ArchiveFailure } from '../reports.js';

/** For a job on many archives, which goes on after one has failed, but not once it is cancelled. */
export function failureOf(error: unknown): Omit<ArchiveFailure, 'archive'> {
  const kind = error instanceof ColdframeError ? error.kind : 'failed';
  if (kind === 'cancelled') throw error;
  return { kind, message: error instanceof ColdframeError ? error.message : causeOf(error) };
}
