import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { EntryPrinter } from '../../src/cli/entry-printer.js';
import { printJson } from '../../src/cli/output.js';
import { list } from '../../src/engine/index.js';
import { coldframe } from '../support/cli.js';
import { labFor, packedSet, partsIn, subjects } from '../support/sets.js';

test('the command line counts the parts, and names those that a selection lacks', () => {
  const { source, set, folder } = labFor(subjects(4));
  expect(coldframe(['pack', source, '-o', set, '--part-size', '128K']).out).toMatch(
    /lab\/sub-13\/run-2.bin\n.*12 files, .* in 2 parts/s,
  );
  const last = partsIn(set)[1]!;
  expect(coldframe(['verify', set]).out).toMatch(/is whole: 12 files, .* in 2 parts/);
  fs.rmSync(join(set, last));
  expect(coldframe(['list', set, 'lab/sub-13', '--parts'])).toMatchObject({
    status: 0,
    out: `${last}\n`,
  });
  expect(coldframe(['info', set]).out).toMatch(new RegExp(`NO .* ${last}`));
  const restored = coldframe(['extract', set, '-o', join(folder, 'out')]);
  expect([restored.status, restored.out]).toEqual([1, expect.stringContaining('6 files')]);
  expect(restored.err).toContain(`Not here: ${last} (`);
  expect(restored.err).not.toMatch(/damage|repair/i);
  const read = coldframe(['cat', set, 'lab/sub-13/run-0.bin', '--json']);
  expect([read.status, JSON.parse(read.out).error.absentParts[0].name]).toEqual([1, last]);
  const verified = coldframe(['verify', set]);
  expect([verified.status, verified.err]).toEqual([
    4,
    expect.stringContaining('1 whole, 1 missing'),
  ]);
});

const printed = vi.hoisted(() => [] as string[]);
vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  const writeFileSync: typeof fs.writeFileSync = (file, data, options) =>
    file === process.stdout.fd
      ? void printed.push(String(data))
      : real.writeFileSync(file, data, options);
  return { ...real, writeFileSync };
});

test('many entries go out as they come, and a failure still ends one JSON document', async () => {
  const { entries } = await list((await packedSet({ file: 'text' })).set);
  const many = Array.from({ length: 6000 }, () => entries[1]!);
  const stdout = vi.spyOn(process, 'stdout', 'get').mockReturnValue({ fd: -1 } as never);
  try {
    const table = new EntryPrinter({ isRow: () => true });
    await table.onEntries(many);
    expect(printed).toEqual([]);
    for (const batch of [many, many]) await table.onEntries(batch);
    expect(printed.splice(0).join('').trim().split('\n').length).toBe(1 + 18_000);

    const json = new EntryPrinter({ json: true });
    for (const batch of [many, many, many]) await json.onEntries(batch);
    await printJson({ error: { kind: 'cancelled' } });
  } finally {
    stdout.mockRestore();
  }
  const document = JSON.parse(printed.join(''));
  expect([document.entries.length, document.error]).toEqual([18_000, { kind: 'cancelled' }]);
});
