import type { Failure } from '../contract/replies.js';
import { printable } from '../contract/vocabulary.js';
import { LockedError } from '../engine/archive/keys/keyring.js';
import { causeOf, ColdframeError } from '../engine/base/errors.js';
import { inWindowWords } from './window-words.js';

function wordsFor(error: unknown): string {
  if (error instanceof ColdframeError) {
    // The window has its own words for having been cancelled, and shows only what is left behind.
    return inWindowWords(error.parts.slice(Number(error.kind === 'cancelled'))).trim();
  }
  const path = (error as NodeJS.ErrnoException | undefined)?.path;
  return path === undefined ? causeOf(error) : `Cannot use ${path}: ${causeOf(error)}.`;
}

/** Any error, in words that the window can show as they are. */
export function failureOf(error: unknown, { aborted }: AbortSignal): Failure {
  if (error instanceof LockedError) {
    const { takesPassphrase } = error;
    return { kind: 'locked', message: printable(wordsFor(error)), takesPassphrase };
  }
  if (error instanceof ColdframeError || !aborted) {
    const kind = error instanceof ColdframeError ? error.kind : 'failed';
    return { kind, message: printable(wordsFor(error)) };
  }
  return { kind: 'cancelled', message: '' };
}
