import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Archive } from '../../../src/engine/archive/archive.js';
import { withArchive } from '../../../src/engine/archive/open-archive.js';
import { planExtraction } from '../../../src/engine/commands/extract/set/plan.js';
import {
  extractUnit,
  finishExtraction,
  makeFolders,
} from '../../../src/engine/commands/extract/set/steps.js';
import {
  cat,
  exportFiles,
  extract,
  find,
  inspect,
  list,
  openTree,
  pack,
  report,
  saveReport,
  verify,
  withArchive as withOpen,
} from '../../../src/engine/index.js';
import { runJob, type Job } from '../../../src/engine/pipeline/job.js';
import { noise, scratchFolder, snapshot } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { CAN_MOUNT, mounted } from '../../support/mounts.js';
import { KIB, PART_BYTES, labFor, packedSet, partsIn, subjects } from '../../support/sets.js';

const WIDE = noise(300 * KIB, 99);
const LAB = { ...subjects(4), 'sub-10/empty': '', 'wide.bin': WIDE };
const FIRST = 'lab/sub-10/run-0.bin';

const namesOf = (parts?: { name: string }[]) => parts?.map(({ name }) => name);
const partsOf = async (set: string, path: string) =>
  (await list(set, { paths: [path] })).entries[0]!.parts;
const throughJson = <T>(value: T) => JSON.parse(JSON.stringify(value)) as T;

/** Returns what brings them back. */
function sendAway(set: string, parts: string[]) {
  const away = scratchFolder();
  for (const part of parts) fs.renameSync(join(set, part), join(away, part));
  return () => parts.forEach((part) => fs.renameSync(join(away, part), join(set, part)));
}

describe('a set whose parts are away', () => {
  test('extract restores what it can, and names the parts that the rest needs', async () => {
    const { folder, source, set } = labFor(LAB);
    const { key } = await keyPair(folder);
    await pack([source], set, { partSize: PART_BYTES, ...key });
    const paths = ['lab/sub-10', 'lab/sub-13'];
    const needed = namesOf((await list(set, { ...key, paths, parts: true })).neededParts)!;
    expect(needed.length).toBe(2);
    sendAway(
      set,
      partsIn(set).filter((part) => !needed.includes(part)),
    );
    const bringBack = sendAway(set, [needed[0]!]);
    const target = join(folder, 'out');

    const dry = await extract(set, target, { ...key, paths, dryRun: true });
    expect([namesOf(dry.neededParts), fs.existsSync(target)]).toEqual([needed, false]);
    const some = await extract(set, target, { ...key, paths });
    expect(some).toMatchObject({
      absentParts: [{ name: needed[0], files: 3 }],
      damage: [],
      restoredFiles: 4,
    });
    expect(some.failed.map(({ damaged }) => damaged)).toEqual([false, false, false]);
    expect([dry.absentParts, dry.failed]).toEqual([some.absentParts, some.failed]);

    bringBack();
    sendAway(set, [needed[1]!]);
    expect(await extract(set, target, { ...key, paths })).toMatchObject({
      failed: [],
      alreadyThere: 4,
    });
    for (const path of paths)
      expect(snapshot(join(target, path), { attributes: false })).toEqual(
        snapshot(join(folder, path), { attributes: false }),
      );
  });

  test('cat, export, report and a tree name them, and call nothing damage', async () => {
    const { set, folder } = await packedSet(LAB);
    const away = (await partsOf(set, 'lab/wide.bin')).slice(1);
    const bringBack = sendAway(set, away);
    const absence = (names: string[]) => ({
      kind: 'failed',
      absentParts: names.map((name) => ({ name })),
    });
    const written: Buffer[] = [];
    const write = (bytes: Uint8Array) => void written.push(Buffer.from(bytes));
    await expect(cat(set, 'lab/wide.bin', write)).rejects.toMatchObject(absence(away));
    await cat(set, 'lab/wide.bin', write, { range: { start: 0, end: 100 } });
    expect(Buffer.concat(written)).toEqual(Buffer.from(WIDE.subarray(0, 100)));
    const range = { start: WIDE.length - 10, end: Infinity };
    await expect(cat(set, 'lab/wide.bin', write, { range })).rejects.toMatchObject(
      absence(away.slice(-1)),
    );
    await expect(exportFiles(set, join(folder, 'all.tar'))).rejects.toMatchObject(absence(away));
    expect((await exportFiles(set, join(folder, 'one.zip'), { paths: ['lab/sub-10'] })).files).toBe(
      4,
    );

    for (const format of ['csv', 'html', 'md5sum'] as const) {
      const made = await report(set, format);
      expect([made.damaged, namesOf(made.absentParts)]).toEqual([false, away]);
    }
    const { bytes } = await report(set, 'sha256sum');
    saveReport(set, join(folder, 'sums'), bytes);
    expect(fs.readFileSync(join(folder, 'sums'), 'utf8')).toContain('lab/wide.bin');
    expect((await find('wide.bin', [set])).matches[0]?.parts).toEqual(
      await partsOf(set, 'lab/wide.bin'),
    );

    const tree = await openTree(set);
    try {
      await expect(tree.read('lab/wide.bin')).rejects.toMatchObject(absence(away));
      await expect(tree.read('lab/wide.bin', range.start)).rejects.toMatchObject(
        absence(away.slice(-1)),
      );
      bringBack();
      expect(Buffer.from(await tree.read('lab/wide.bin')).equals(WIDE)).toBe(true);
    } finally {
      await tree.close();
    }
  });

  test('a whole part that takes the place of a damaged one is read at once', async () => {
    const { set, folder } = await packedSet({ a: noise(20 * KIB) });
    const [part, whole] = [join(set, partsIn(set)[0]!), join(folder, 'whole.cfa')];
    fs.copyFileSync(part, whole);
    fs.writeFileSync(part, fs.readFileSync(part).fill(0, 5000, 5010));
    const tree = await openTree(set, { threads: 1 });
    try {
      await expect(tree.read('lab/a')).rejects.toMatchObject({ kind: 'damage' });
      fs.renameSync(whole, part);
      expect(Buffer.from(await tree.read('lab/a')).equals(noise(20 * KIB))).toBe(true);
    } finally {
      await tree.close();
    }
  });

  test.skipIf(!CAN_MOUNT)('a part that arrives under a mount becomes readable', async () => {
    const { set } = await packedSet(LAB);
    const [part] = await partsOf(set, FIRST);
    const bringBack = sendAway(set, [part!]);
    const { folder, unmount } = await mounted(set);
    expect(() => fs.readFileSync(join(folder, FIRST))).toThrow(/EIO/);
    bringBack();
    expect(fs.readFileSync(join(folder, FIRST)).equals(subjects(1)['sub-10/run-0.bin']!)).toBe(
      true,
    );
    expect((await unmount()).failures).toMatchObject([
      { kind: 'failed', message: expect.stringContaining(part!) },
    ]);
  });
});

describe('reading a set', () => {
  test.skipIf(process.platform === 'win32')(
    'units in jobs of their own restore links, hard links and read-only folders',
    async () => {
      const { source, set, folder } = labFor(LAB);
      fs.linkSync(join(source, 'sub-10/run-0.bin'), join(source, 'sub-13/again.bin'));
      fs.symlinkSync('../sub-11/run-1.bin', join(source, 'sub-10/link'));
      fs.chmodSync(join(source, 'sub-12'), 0o555);
      await pack([source], set, { partSize: PART_BYTES });
      const target = join(folder, 'out');
      const step = async <T>(work: (index: Archive, job: Job) => Promise<T>) =>
        throughJson(
          await runJob({}, {}, (job) => withArchive(set, {}, (index) => work(index, job))),
        );
      const plan = await step((index, job) =>
        planExtraction(index, target, { skipFlush: true }, job, { files: 4 }),
      );
      const made = await step((index, job) => makeFolders(index, plan, job));
      const runAll = () =>
        Promise.all(
          plan.units.map((unit) => step((index, job) => extractUnit(index, plan.order, unit, job))),
        );
      // As if each had been requeued before it could tell of its work.
      const results = await runAll().then(runAll);
      const done = await step((index, job) => finishExtraction(index, plan, [made, results], job));
      expect([plan.units.length, done.restoredFiles, done.failed, done.warnings]).toEqual([
        4,
        15,
        [],
        [],
      ]);
      expect(snapshot(join(target, 'lab'))).toEqual(snapshot(source));
      expect(fs.statSync(join(target, FIRST)).nlink).toBe(2);

      const linked = await extract(set, join(folder, 'linked'), { paths: ['lab/sub-10'] });
      expect(linked.entries.map(({ path }) => path)).toContain('lab/sub-11/run-1.bin');
      expect((await extract(set, target)).alreadyThere).toBe(15);
      expect(snapshot(join(target, 'lab'))).toEqual(snapshot(source));
      for (const root of [source, join(target, 'lab')]) fs.chmodSync(join(root, 'sub-12'), 0o755);
    },
  );

  test('an export to a cfa is an ordinary archive, and the viewer reads across parts', async () => {
    const { set, folder, source } = await packedSet(LAB);
    const output = join(folder, 'all.cfa');
    await exportFiles(set, output);
    const found = await verify(output, { against: [source] });
    expect(found).toMatchObject({ ok: true, set: null, partOf: null });
    expect(found.entries.flatMap(({ parts }) => parts)).toEqual([]);
    const { requires } = await withArchive(output, {}, ({ last }) => last.commit.root);
    expect(requires).not.toContain('set-index');
    const compared = await withOpen(set, {}, (open) =>
      inspect(open, 'lab/wide.bin', join(source, 'wide.bin')).compare(),
    );
    expect(compared).toEqual(
      await withOpen(output, {}, (open) =>
        inspect(open, 'lab/wide.bin', join(source, 'wide.bin')).compare(),
      ),
    );
  });

  test('no output or restore takes the place of a part or the index', async () => {
    const { set, source, folder } = await packedSet({ 'index.cfi': 'mine', other: 'mine' });
    const inner = join(folder, 'inner', 'lab');
    fs.cpSync(set, inner, { recursive: true });
    const before = snapshot(inner, { attributes: false });
    for (const name of [...partsIn(inner), 'index.cfi', 'new.cfa'])
      await expect(
        exportFiles(inner, join(inner, name), { format: 'cfa', force: true }),
      ).rejects.toMatchObject({ kind: 'usage' });
    for (const name of [...partsIn(inner), 'index.cfi'])
      expect(() => saveReport(inner, join(inner, name), Buffer.of(1), { force: true })).toThrow(
        /archive/,
      );
    const { failed } = await extract(join(inner, partsIn(inner)[0]!), join(folder, 'inner'), {
      force: true,
    });
    expect(failed.map(({ path }) => path)).toEqual(['lab/index.cfi']);
    expect((await extract(inner, join(folder, 'inner'), { force: true })).failed).toEqual(failed);
    expect(snapshot(inner, { attributes: false })).toMatchObject(before);
    expect((await verify(inner, { against: [source] })).ok).toBe(true);
  });

  test('a part alone says which of its files are pieces', async () => {
    const { set } = await packedSet({ 'wide.bin': WIDE });
    const { pieces, warnings } = await extract(join(set, partsIn(set)[1]!), scratchFolder());
    expect(pieces).toMatchObject([{ entry: 'lab/wide.bin.piece-00002', path: 'lab/wide.bin' }]);
    expect(warnings).toEqual([expect.stringContaining('only a piece of lab/wide.bin')]);
  });
});
