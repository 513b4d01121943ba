import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fromRow, toRow } from '../../../src/engine/archive/catalog/entry-row.js';
import { withArchive } from '../../../src/engine/archive/open-archive.js';
import { existingDestination } from '../../../src/engine/archive/writing/existing-destination.js';
import { diskStorage } from '../../../src/engine/store/storage.js';
import { add, info, list, pack, protect, remove, verify } from '../../../src/engine/index.js';
import { runJob } from '../../../src/engine/pipeline/job.js';
import { claimOf } from '../../../src/engine/pipeline/commit/unfinished-job.js';
import { writingTo, type NewCommit } from '../../../src/engine/pipeline/commit/write-commit.js';
import { forge } from '../../golden/malformed.js';
import { receiver } from '../../receiver/decoders.js';
import { noise, reproducible, scratchFolder, writeTree } from '../../support/files.js';
import { smallEdf } from '../../support/format-files.js';

async function packed() {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'lab'), {
    'a.edf': smallEdf(),
    b: noise(999),
    c: noise(999),
  });
  const archive = join(folder, 'a.cfa');
  return { source, archive, report: await pack([source], archive) };
}

/** Appends a commit that no command would write. */
function commit(archive: string, contents: Partial<NewCommit>) {
  return runJob({}, {}, (job) =>
    writingTo(existingDestination(diskStorage, archive, claimOf('protect')), job, (writing) =>
      withArchive(archive, {}, async (before) => {
        await writing.begin(before).complete({ entries: [], parityPercent: 0, ...contents });
      }),
    ),
  );
}

it('lists more names that were left out than one frame holds', async () => {
  const { source, archive } = await packed();
  const omitted = Array.from({ length: 9000 }, (_, index) => ({
    path: `gone/${10_000 + index}${'x'.repeat(4000)}`,
    reason: 'it was excluded',
    missing: false,
  }));
  await commit(archive, { omitted });
  const { size } = fs.statSync(archive);
  await add(archive, [writeTree(source, { d: 'd' })], { parity: 0 });
  expect(fs.statSync(archive).size - size).toBeLessThan(3000);
  expect((await verify(archive)).omitted.length).toBe(omitted.length);
});

it('calls it damage when a page is said to come from a later commit', async () => {
  const archive = join(scratchFolder(), 'a.cfa');
  fs.writeFileSync(archive, forge({ root: { pages: [[Buffer.from('a'), 1, 2, 0, 99]] } }));
  await expect(list(archive)).rejects.toMatchObject({ kind: 'damage' });
  expect(receiver('list', archive).problems.join()).toMatch(/^Damage|commit/);
});

describe('what a later release writes', () => {
  it('is refused by name where a reader must know it', async () => {
    const { archive } = await packed();
    const refusal = {
      kind: 'failed',
      message: expect.stringContaining('the feature "wrapped-parts"'),
    };
    await expect(commit(archive, { requires: ['wrapped-parts'] })).rejects.toMatchObject(refusal);
    const row = await withArchive(archive, {}, ({ catalog }) => toRow(catalog.find('lab/b')!));
    const entry = fromRow(row);
    Object.assign(entry.content!, { mode: 'fractal' });
    await expect(commit(archive, { entries: [entry] })).rejects.toMatchObject({
      kind: 'failed',
      message: expect.stringContaining('"fractal"'),
    });
  });

  it('is kept through add and remove where a reader need not', async () => {
    const { source, archive } = await packed();
    const find = () => withArchive(archive, {}, ({ catalog }) => catalog.find('lab/b')!);
    await commit(archive, {
      entries: [{ ...(await find()), otherSections: { curator: 'someone' } }],
    });
    await add(archive, [writeTree(source, { d: 'd' })]);
    await remove(archive, ['lab/a.edf']);
    expect((await find()).otherSections).toEqual({ curator: 'someone' });
  });
});

describe('how each file was coded', () => {
  it("is kept in the archive, without another file's name", async () => {
    const { archive, report } = await packed();
    const [, edf, , copy] = (await list(archive)).entries;
    expect(edf).toMatchObject({
      reason: report.entries[1]!.reason,
      scores: report.entries[1]!.scores,
    });
    expect(edf!.encodeMs! / report.entries[1]!.encodeMs!).toBeCloseTo(1, 0);
    expect(copy!.reason).toMatch(/Another file has the same content, which is stored once.$/);
  });

  it('lacks times where the archive must be reproducible', async () => {
    reproducible();
    const [, edf] = (await list((await packed()).archive)).entries;
    expect(edf).toMatchObject({ encodeMs: null, reason: expect.stringContaining('scored best') });
  });
});

it('tells the length and the changes of each commit', async () => {
  const { source, archive, report } = await packed();
  const added = await add(archive, [writeTree(source, { d: 'd' })]);
  const { archiveBytes } = await protect(archive, 10);
  expect((await info(archive, { commit: 1 })).commits).toMatchObject([
    { archiveBytes: report.archiveBytes, changes: 4 },
    { archiveBytes: added.archiveBytes, changes: 1 },
    { archiveBytes, changes: 0 },
  ]);
});
