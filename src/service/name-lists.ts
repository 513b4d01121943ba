// Lists of names that are too long for one reply. They are kept here, and read a page at a time.
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { LISTED_NAMES, type Page, PAGE_ROWS } from '../contract/paging.js';
import type { ListedName } from '../contract/requests.js';
import { printable } from '../contract/vocabulary.js';
import { ColdframeError } from '../engine/index.js';
import type { Omission, Renamed } from '../engine/reports.js';
import type { Handlers } from './call.js';
import { compareNaturally } from './natural-order.js';
import { requireNoKeyAt } from '../engine/archive/writing/replaced.js';
import { writePrivately } from './write-privately.js';

const MOST_KEPT_NAMES = 4_000_000;

const kept = new LRUCache<string, ListedName[]>({
  maxSize: MOST_KEPT_NAMES,
  // No list is too long to keep, and none pushes out the others of its own reply.
  sizeCalculation: ({ length }) => Math.min(length, MOST_KEPT_NAMES / 8),
});

export function pathsOf(items: { path: string }[]): string[] {
  return items.map(({ path }) => path);
}

/** The same for the same names, so that a reply changes only when its content does. */
export function fingerprintOf(names: ListedName[]): string {
  const hash = createHash('sha256');
  for (let at = 0; at < names.length; at += LISTED_NAMES) {
    hash.update(JSON.stringify(names.slice(at, at + LISTED_NAMES)));
  }
  return hash.digest('hex');
}

/** A list as a reply holds it: its length, its start, and the way to the rest. */
export function listOf<Name extends ListedName>(names: Name[]): Page<Name> {
  if (names.length <= LISTED_NAMES) return { total: names.length, rows: names };
  const list = fingerprintOf(names);
  kept.set(list, names);
  return { total: names.length, rows: names.slice(0, LISTED_NAMES), list };
}

/** The same for paths, with run-2 before run-10 as in the table. */
export function pathListOf<Name extends ListedName>(names: Name[]): Page<Name> {
  const pathOf = (name: ListedName): string => (typeof name === 'string' ? name : name.path);
  return listOf(names.toSorted((a, b) => compareNaturally(pathOf(a), pathOf(b))));
}

export function renamedListOf(renamed: Renamed[]): Page<Omission> {
  return pathListOf(
    renamed.map(({ path, onDisk }) => ({
      path,
      reason: `it is ${onDisk} on disk`,
      missing: false,
    })),
  );
}

function wholeList(list: string): ListedName[] {
  const names = kept.get(list);
  if (names) return names;
  throw new ColdframeError('failed', 'This list is no longer at hand. Repeat what led to it.');
}

/** A name's own tabs and line ends are escaped, so that a line is always one name. */
function lineOf(name: ListedName): string {
  const fields = typeof name === 'string' ? [name] : [name.path, name.reason];
  return `${fields.map(printable).join('\t')}\n`;
}

export const nameListHandlers: Handlers<'names' | 'saveNames'> = {
  names({ list, offset }) {
    const names = wholeList(list);
    return { total: names.length, rows: names.slice(offset, offset + PAGE_ROWS) };
  },

  async saveNames({ names, output }) {
    const lines = (typeof names === 'string' ? wholeList(names) : names).map(lineOf);
    requireNoKeyAt(output);
    await writePrivately(output, lines.join(''));
  },
};
