import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHECKS } from '../../src/contract/archive.js';
import type { TableQuery } from '../../src/contract/requests.js';
import { reportOf } from '../../src/engine/jobs/file-report.js';
import type { FileReport } from '../../src/engine/reports.js';
import { applyNotes, notesOf } from '../../src/service/notes.js';
import { Table } from '../../src/service/table.js';
import { BY_PATH } from './session.js';

const fileOf = (path: string, known?: Partial<FileReport>) =>
  reportOf({ path, type: 'file', permissions: 0, modifiedNs: 0n }, known);

const someFiles = fc
  .array(
    fc.record({
      originalBytes: fc.nat(9),
      series: fc.option(fc.nat(3)),
      check: fc.constantFrom(...CHECKS),
      encodeMs: fc.option(fc.nat(999)),
      reason: fc.option(fc.string()),
    }),
    { maxLength: 40 },
  )
  .map((known) => known.map((facts, index) => fileOf(`file-${100 + index}`, facts)));

test('the rows stand for every matching file once, in order, with the worst check', () => {
  const choices = fc.record({
    descending: fc.boolean(),
    grouped: fc.boolean(),
    check: fc.option(fc.constantFrom(...CHECKS)),
  });
  fc.assert(
    fc.property(someFiles, fc.array(choices), (files, inTurn) => {
      const table = new Table(files);
      for (const chosen of inTurn) {
        const query: TableQuery = { ...BY_PATH, sort: 'originalBytes', ...chosen };
        const { rows } = table.page(query, 0);
        const members = rows.map((_, index) => table.row(query, index).files);
        const matching = files.filter(({ check }) => check === (query.check ?? check));
        expect(
          members
            .flat()
            .map(({ path }) => path)
            .sort(),
        ).toEqual(matching.map(({ path }) => path));

        const sizes = members.map((group) =>
          group.reduce((sum, file) => sum + file.originalBytes, 0),
        );
        expect(rows.map((row) => row.originalBytes)).toEqual(sizes);
        expect(sizes).toEqual(sizes.toSorted((a, b) => (query.descending ? b - a : a - b)));
        expect(rows.map(({ check }) => check === 'damaged')).toEqual(
          members.map((group) => group.some(({ check }) => check === 'damaged')),
        );
      }
    }),
  );
});

test('an expanded series lists its files below it, in either direction', () => {
  const table = new Table([
    fileOf('a'),
    fileOf('b1', { series: 7 }),
    fileOf('b2', { series: 7 }),
    fileOf('c'),
  ]);
  const shown = (descending: boolean) =>
    table
      .page({ ...BY_PATH, descending, expanded: [7] }, 0)
      .rows.map(({ group, path }) => group?.files ?? path);
  expect(shown(false)).toEqual(['a', 2, 'b1', 'b2', 'c']);
  expect(shown(true)).toEqual(['c', 2, 'b2', 'b1', 'a']);
});

test('a search finds a name whatever its case and the form of its accents', () => {
  const table = new Table([fileOf('Mu\u0308ller.edf'), fileOf('Muller.edf')]);
  expect(table.paths({ ...BY_PATH, search: ' m\u00fcl' }, [0])).toEqual(['Mu\u0308ller.edf']);
});

test('notes come back, but never onto a catalog that has lost entries', () => {
  fc.assert(
    fc.property(someFiles, (files) => {
      const notes = JSON.parse(JSON.stringify(notesOf(files)));
      const bare = () =>
        files.map(({ path, originalBytes, series }) => fileOf(path, { originalBytes, series }));
      const [whole, cut] = [bare(), bare().slice(1)];
      for (const entries of [whole, cut]) applyNotes(entries, notes, true);
      expect(whole).toEqual(files);
      expect(cut).toEqual(bare().slice(1));
    }),
  );
});
