import { firstOf, type Page } from '../contract/paging.js';
import type { Omission } from '../engine/index.js';

const CONTROLS = new Map([
  ['--force', 'the choice to replace it'],
  ['--resume', 'starting it again'],
  ['--replace', '“Take files that have changed”'],
  ['--follow-links', '“Follow links”, under Advanced,'],
  ['"extract"', 'Restore'],
  ['"protect"', 'Protect'],
  ['"repair"', 'Repair'],
]);

/** The engine's advice names commands and flags. In the window it names their controls. */
export function inWindowWords(message: string): string {
  return message.replace(
    /(?<=^| )(--[a-z-]+|"[a-z]+")(?=[ .]|$)/g,
    (word) => CONTROLS.get(word) ?? word,
  );
}

export function omissionsOf(omitted: Omission[]): Page<Omission> {
  const { total, rows } = firstOf(omitted);
  return { total, rows: rows.map((row) => ({ ...row, reason: inWindowWords(row.reason) })) };
}
