import { expect, it } from 'vitest';
import { fromRow, type EntryRow } from '../../src/engine/archive/catalog/entry-row.js';
import { readEntry } from '../../src/receiver/entries.js';

/** A file of ten bytes, whose extents hold twenty. */
function rowWith(sections: object) {
  const content = [10, new Uint8Array(32), 'other', '', null, 'store', 0, 0, 0, [[0, 0, 20]]];
  return [Buffer.from('a'), 'file', 0o644, 0, 0, content, sections] as EntryRow;
}

it.each([fromRow, readEntry])('refuses an unknown wrapper by name, and not as damage', (read) => {
  expect(() => read(rowWith({ lzip: [] }))).toThrow(/the wrapper "?lzip/);
  expect(() => read(rowWith({ layout: '' }))).toThrow(/do not add up/);
});
