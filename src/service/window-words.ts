import type { Page } from '../contract/paging.js';
import type { Omission } from '../engine/index.js';
import { listOf } from './name-lists.js';

const CONTROLS = new Map([
  ['Use --force to replace it', 'Choose another name'],
  ['--gzip content', '“Keep only the content”'],
  ['--gzip exact', '“Give back the same .gz”'],
  ['--resume', 'starting it again'],
  ['--replace', '“Take files that have changed”'],
  ['--follow-links', '“Follow links”, under Advanced,'],
  ['"extract"', 'Restore'],
  ['"protect"', 'Protect'],
  ['"repair"', 'Repair'],
  ['Extract it to restore', 'Restore gives back'],
]);
const ADVICE = new RegExp(`(?<=^| )(${[...CONTROLS.keys()].join('|')})(?=[ .,]|$)`, 'g');

/** The engine's advice names commands and flags. In the window it names their controls. */
export function inWindowWords(message: string): string {
  return message.replace(ADVICE, (words) => CONTROLS.get(words) ?? words);
}

export function omissionsOf(omitted: Omission[]): Page<Omission> {
  return listOf(omitted.map((row) => ({ ...row, reason: inWindowWords(row.reason) })));
}
