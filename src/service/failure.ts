import type { Failure } from '../contract/replies.js';
import { printable } from '../contract/vocabulary.js';
import { causeOf, type ColdframeError } from '../engine/base/errors.js';
import { inWindowWords } from './window-words.js';

/** By name, since the built service and the engine's bundle each have a copy of the class. */
function isForUser(error: unknown): error is ColdframeError {
  return error instanceof Error && error.name === 'ColdframeError';
}

function wordsFor(error: unknown): string {
  if (isForUser(error)) return inWindowWords(error.message);
  const path = (error as NodeJS.ErrnoException | undefined)?.path;
  return path === undefined ? causeOf(error) : `Cannot use ${path}: ${causeOf(error)}.`;
}

/** Any error, in words that the window can show as they are. */
export function failureOf(error: unknown, { aborted }: AbortSignal): Failure {
  if (isForUser(error) || !aborted) {
    const kind = isForUser(error) ? error.kind : 'failed';
    return { kind, message: printable(wordsFor(error)) };
  }
  return { kind: 'cancelled', message: 'Cancelled.' };
}
