import type { Failure } from '../contract/replies.js';
import { printable } from '../contract/vocabulary.js';
import { LockedError } from '../engine/archive/keys/keyring.js';
import { causeOf, ColdframeError } from '../engine/base/errors.js';
import type { PartInfo } from '../engine/index.js';
import { absenceIn } from './absent-parts.js';
import { inWindowWords } from './window-words.js';

function wordsFor(error: unknown): string {
  if (error instanceof ColdframeError) {
    // The window has its own words for having been cancelled, and shows only what is left behind.
    return inWindowWords(error.parts.slice(Number(error.kind === 'cancelled'))).trim();
  }
  const path = (error as NodeJS.ErrnoException | undefined)?.path;
  return path === undefined ? causeOf(error) : `Cannot use ${path}: ${causeOf(error)}.`;
}

function isAdviceToReindex(part: ColdframeError['parts'][number]): boolean {
  return typeof part !== 'string' && part.advice === 'reindex';
}

/** Any error, in words that the window can show as they are. */
export function failureOf(error: unknown, { aborted }: AbortSignal, parts?: PartInfo[]): Failure {
  if (error instanceof LockedError) {
    const { takesPassphrase } = error;
    return { kind: 'locked', message: printable(wordsFor(error)), takesPassphrase };
  }
  const absent = absenceIn(error, parts);
  if (absent) return { kind: 'absent', message: printable(wordsFor(error)), absent };
  if (error instanceof ColdframeError && error.parts.some(isAdviceToReindex))
    return { kind: error.kind, message: printable(wordsFor(error)), needsIndex: true };
  if (error instanceof ColdframeError || !aborted) {
    const kind = error instanceof ColdframeError ? error.kind : 'failed';
    return { kind, message: printable(wordsFor(error)) };
  }
  return { kind: 'cancelled', message: '' };
}
