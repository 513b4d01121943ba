import fc from 'fast-check';
import { expect, test } from 'vitest';
import { covers, type IdRange, merged, without } from '../../src/contract/id-ranges.js';
import type { TableQuery } from '../../src/contract/requests.js';
import { reportOf } from '../../src/engine/files/file-report.js';
import { isWithin } from '../../src/engine/base/path-text.js';
import type { FileReport, Omission } from '../../src/engine/reports.js';
import { compareNaturally } from '../../src/service/natural-order.js';
import { applyNotes, explained, notesOf } from '../../src/service/notes.js';
import { Table } from '../../src/service/table.js';
import { allOf, BY_PATH, NO_FILTER } from './session.js';

const fileOf = (path: string, known?: Partial<FileReport>) =>
  reportOf({ path, type: 'file', permissions: 0, modifiedNs: 0n }, known);
const tableOf = (entries: FileReport[], omitted: Omission[] = []) =>
  new Table({ entries, omitted, omittedEarlier: [], changed: [] });
const rowsOf = (table: Table, query: Partial<TableQuery> = {}) =>
  table.page({ ...BY_PATH, ...query }, 0).rows;
const pathsOf = (items: { path: string }[]) => items.map(({ path }) => path);

const someFiles = fc
  .array(
    fc.record({
      folder: fc.constantFrom('', 'a/', 'a/b/', 'a.b/', 'b/a/c/'),
      originalBytes: fc.nat(9),
      series: fc.option(fc.nat(1)),
      check: fc.constantFrom('damaged', 'unchecked', 'identical'),
      encodeMs: fc.option(fc.nat(999)),
      reason: fc.option(fc.string()),
    }),
    { maxLength: 40 },
  )
  .map((known) => known.map(({ folder, ...facts }, index) => fileOf(`${folder}f${index}`, facts)));

const someFilter = fc.record({
  search: fc.constantFrom('', 'a/', 'b', 'f1'),
  kind: fc.constant(null),
  status: fc.option(fc.constantFrom('damaged', 'identical'), { freq: 2 }),
});

test('each row sums the matching files below it, and selects those and no others', () => {
  const choices = fc.record({ filter: someFilter, descending: fc.boolean(), flat: fc.boolean() });
  fc.assert(
    fc.property(someFiles, fc.array(choices, { maxLength: 4 }), (files, inTurn) => {
      const table = tableOf(files);
      for (const chosen of inTurn) {
        const { filter, descending, flat } = chosen;
        const matching = files.filter(
          ({ path, check }) => path.includes(filter.search) && check === (filter.status ?? check),
        );
        const filesIn = (ranges: IdRange[]) =>
          table
            .selected({ filter, ranges })
            .flatMap((top) => files.filter(({ path }) => isWithin(path, top.path)));
        expect(new Set(filesIn(allOf({}).ranges))).toEqual(new Set(matching));

        const rows = rowsOf(table, { ...chosen, sort: 'originalBytes' });
        const sizesByParent = new Map<number | undefined, number[]>();
        for (const row of rows) {
          const members = filesIn([[row.id, row.end]]);
          if (row.type === 'folder') {
            const below = matching.filter(({ path }) => isWithin(path, row.path));
            expect(new Set(members)).toEqual(new Set(below));
          }
          expect(row.contents?.files ?? 1).toBe(members.length);
          expect(row.originalBytes).toBe(members.reduce((sum, f) => sum + f.originalBytes, 0));
          expect(row.status === 'damaged').toBe(members.some(({ check }) => check === 'damaged'));
          const parent = flat ? undefined : row.above.at(-1);
          sizesByParent.set(parent, [...(sizesByParent.get(parent) ?? []), row.originalBytes]);
        }
        // The one file of a series is sorted as the series is, so it too is in order.
        for (const sizes of sizesByParent.values()) {
          expect(sizes).toEqual(sizes.toSorted((a, b) => (descending ? b - a : a - b)));
        }
      }
    }),
  );
});

test('a row is found by its place and its place by the row, however the tree is folded', () => {
  const choices = fc.record({
    filter: someFilter,
    descending: fc.boolean(),
    allOpen: fc.boolean(),
    folded: fc.array(fc.tuple(fc.nat(20), fc.boolean())),
  });
  fc.assert(
    fc.property(someFiles, choices, (files, chosen) => {
      const table = tableOf(files);
      const query: TableQuery = { ...BY_PATH, ...chosen, sort: 'originalBytes' };
      const { rows, total } = table.page(query, 0);
      expect(rows).toHaveLength(total);
      rows.forEach((row, index) => {
        expect(table.seek(query, row.id, 0)).toEqual({ index, row });
        expect(rows[index + 1]?.above.at(-1) === row.id).toBe(row.open === true);
      });
    }),
  );
});

test('folders come first, and numbers count by their value', () => {
  const table = tableOf(['Run-3', 'run-10', 'run-2', 'z/a'].map((path) => fileOf(path)));
  expect(pathsOf(rowsOf(table))).toEqual(['z', 'z/a', 'run-2', 'Run-3', 'run-10']);
});

test('the order of names is total, and that of the numeric collation', () => {
  const { compare } = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });
  const name = fc.stringMatching(/^[aAb0129-]{0,6}$/);
  fc.assert(
    fc.property(name, name, (a, b) => {
      const order = Math.sign(compareNaturally(a, b));
      expect(order).toBe(compare(a, b) || Number(a > b) - Number(a < b));
    }),
  );
});

test('a series is one row that opens, in either direction', () => {
  const slice = { series: 7, format: 'DICOM' };
  const table = tableOf([fileOf('a'), fileOf('b10', slice), fileOf('b9', slice), fileOf('c')]);
  const [, series] = rowsOf(table);
  expect(series).toMatchObject({ format: 'DICOM', path: 'b9', lastPath: 'b10', open: false });
  const shown = (descending: boolean) =>
    rowsOf(table, { descending, folded: [[series!.id, true]] }).map(
      ({ contents, path }) => contents?.files ?? path,
    );
  expect(shown(false)).toEqual(['a', 2, 'b9', 'b10', 'c']);
  expect(shown(true)).toEqual(['c', 2, 'b10', 'b9', 'a']);
});

test('at first, as many levels are open as make an overview', () => {
  const many = Array.from({ length: 300 }, (_, number) =>
    fileOf(`top/in/sub-${number % 3}/${number}`),
  );
  expect(rowsOf(tableOf(many), { allOpen: null })).toHaveLength(5);
  const flat = many.map((_, number) => fileOf(`top/in/${number}`));
  expect(tableOf(flat).page({ ...BY_PATH, allOpen: null }, 0).total).toBe(302);
});

test('a span of rows takes an open folder only with all its rows', () => {
  const table = tableOf(['a/1', 'a/2', 'b/1', 'b/2'].map((path) => fileOf(path)));
  const idOf = (path: string) => rowsOf(table).find((row) => row.path === path)!.id;
  const spanned = (from: string, to: string, descending = false) => {
    const ranges = table.span({ ...BY_PATH, descending }, idOf(from), idOf(to));
    return pathsOf(table.selected({ filter: NO_FILTER, ranges }));
  };
  expect(spanned('b/1', 'a/2')).toEqual(['a/2', 'b/1']);
  expect(spanned('a/2', 'b/2')).toEqual(['a/2', 'b']);
  expect(spanned('b/1', 'a/2', true)).toEqual(['a/2', 'b/1']);
});

test('what was skipped shows on every folder above it, and what was excluded does not', () => {
  const files = ['a/f', 'b/f', 'c/f'].map((path) => fileOf(path, { check: 'identical' }));
  const omitted = ['a/x', 'b/x', 'c/f'].map((path) => ({ path, reason: '', missing: path > 'b' }));
  expect(rowsOf(tableOf(files, omitted)).map(({ path, status }) => `${path} ${status}`)).toEqual([
    ...['a identical', 'a/f identical', 'a/x excluded'],
    ...['b skipped', 'b/f identical', 'b/x skipped'],
    ...['c skipped', 'c/f skipped'],
  ]);
});

test('a search finds a name whatever its case and the form of its accents', () => {
  const table = tableOf([fileOf('Mu\u0308ller.edf'), fileOf('Muller.edf')]);
  expect(pathsOf(table.selected(allOf({ search: ' m\u00fcl' })))).toEqual(['Mu\u0308ller.edf']);
});

test('a search takes a glob, and brackets in a name', () => {
  const table = tableOf(['Sub-01.edf', 'sub-01.txt', 'take [2].edf'].map((path) => fileOf(path)));
  expect(pathsOf(table.selected(allOf({ search: '*sub-01*.edf' })))).toEqual(['Sub-01.edf']);
  expect(pathsOf(table.selected(allOf({ search: 'e [2]' })))).toEqual(['take [2].edf']);
});

test('ranges of ids behave as sets', () => {
  const range = fc.tuple(fc.nat(20), fc.nat(20));
  const holds = ([start, end]: IdRange, id: number) => start <= id && id < end;
  fc.assert(
    fc.property(fc.array(range), range, fc.nat(20), (ranges, taken, id) => {
      fc.pre(taken[0] <= taken[1]);
      const expected = ranges.some((one) => holds(one, id)) && !holds(taken, id);
      expect(covers(without(merged(ranges), taken), [id, id + 1])).toBe(expected);
    }),
  );
});

test('notes come back, but never onto a catalog that has lost entries', () => {
  fc.assert(
    fc.property(someFiles, (files) => {
      const bare = () =>
        files.map(({ path, originalBytes, series, check }) =>
          fileOf(path, { originalBytes, series, check }),
        );
      const notes = JSON.parse(JSON.stringify(notesOf(bare(), files)));
      const [whole, cut] = [bare(), bare().slice(1)];
      const noted = (entries: typeof files) => {
        applyNotes(entries, notes);
        return entries.map((entry, at) => explained(entry, notes, at, entries.length));
      };
      expect(noted(whole)).toEqual(files);
      expect(noted(cut)).toEqual(bare().slice(1));
    }),
  );
});

test('notes neither repeat nor blank what the archive holds', () => {
  const held = { encodeMs: 3, reason: 'held', scores: [{ mode: 'zstd' as const, bytes: 1 }] };
  const entries = [fileOf('a', held)];
  const notes = notesOf(entries, [fileOf('a', { ...held, recoveryMs: 2 })]);
  expect(JSON.stringify(notes)).not.toMatch(/held|zstd|3000/);
  applyNotes(entries, notes);
  expect(explained(entries[0]!, notes, 0, 1)).toEqual(fileOf('a', { ...held, recoveryMs: 2 }));
});
