import type { RecordRow } from '../contract/inspect.js';
import { ColdframeError } from '../engine/index.js';
import type { RecordPair } from '../engine/inspect/viewer.js';

/** The service's own lists stay the same objects for as long as the original does. */
const rowsByPairs = new WeakMap<RecordPair[], RecordRow[]>();

/** A FASTA file's records as the window lists them. */
export function recordRows(pairs: RecordPair[]): RecordRow[] {
  let rows = rowsByPairs.get(pairs);
  if (rows) return rows;
  const hasOriginal = pairs.some(({ original }) => original);
  rows = pairs.map(({ restored, original }, number) => ({
    ...(restored ?? original ?? { name: '', header: '' }),
    number,
    length: Math.max(restored?.length ?? 0, original?.length ?? 0),
    onlyIn: !restored ? 'original' : hasOriginal && !original ? 'restored' : null,
  }));
  rowsByPairs.set(pairs, rows);
  return rows;
}

export function rowAt(rows: RecordRow[], number: number): RecordRow {
  const row = rows[number];
  if (!row) throw new ColdframeError('usage', 'This file holds no such record.');
  return row;
}

/** Those whose header holds every word of the search, in either case. */
export function rowsMatching(rows: RecordRow[], search: string): RecordRow[] {
  const words = search.toLowerCase().match(/\S+/g);
  if (!words) return rows;
  return rows.filter(({ header }) => words.every((word) => header.toLowerCase().includes(word)));
}
