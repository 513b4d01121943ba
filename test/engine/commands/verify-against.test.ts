import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import {
  add,
  pack,
  verify,
  type PackOptions,
  type VerifyOptions,
} from '../../../src/engine/index.js';
import { hasDifferences } from '../../../src/engine/commands/verify/against.js';
import { placeWarnings } from '../../../src/engine/pipeline/scan/archive-place.js';
import { DiskInput } from '../../../src/engine/pipeline/scan/input.js';
import { coldframe } from '../../support/cli.js';
import { scratchFolder, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { needs } from '../../support/platform.js';

const FILES = {
  README: 'read me',
  'sub-01/eeg/run': 'one',
  'sub-02/eeg/run': 'two',
  'sub-02/z.tmp': '',
};

async function packed(options?: PackOptions, prepare?: (source: string) => void) {
  const folder = fs.realpathSync(scratchFolder());
  const source = writeTree(join(folder, 'study'), FILES);
  prepare?.(source);
  const archive = join(folder, 'a.cfa');
  await pack([source], archive, options);
  const against = async (paths: string[], more?: VerifyOptions) =>
    (await verify(archive, { ...more, against: paths.map((path) => join(folder, path)) }))
      .differences!;
  return { folder, source, archive, against };
}

describe('a comparison', () => {
  it.each([
    ['study', 'study', 'same', 4],
    ['copy', 'study', 'renamed', 4],
    ['study/sub-01', 'study/sub-01', 'part', 1],
    ['copy/sub-01/eeg', 'study/sub-01/eeg', 'part', 1],
    ['study/sub-02/eeg/run', 'study/sub-02/eeg/run', 'part', 1],
    ['', 'study', 'in-parent', 4],
  ])('takes "%s" for %s, and says how much that covers', async (given, path, relation, files) => {
    const { folder, against } = await packed();
    writeTree(join(folder, 'copy'), FILES);
    const found = await against([given]);
    expect(found).toMatchObject({
      compared: [{ path, relation }],
      identical: files,
      filesOutside: 4 - files,
    });
    expect(found.beside).toEqual(given ? [] : [join(folder, 'a.cfa'), join(folder, 'copy')]);
    expect(found.archiveInside).toEqual(given ? [] : [folder]);
    expect(hasDifferences({ ...found, archiveInside: [] })).toBe(false);
  });

  it('takes a parent for one even if it has the name of the source', async () => {
    const { folder, against } = await packed();
    writeTree(join(folder, 'out/study/study'), FILES);
    expect(await against(['out/study'])).toMatchObject({ identical: 4, added: [], missing: [] });
  });

  it('refuses what could be either of two folders, or is like none', async () => {
    const { folder, against } = await packed();
    writeTree(folder, { 'loose/run': 'two', 'other/README': 'read me' });
    await expect(against(['loose'])).rejects.toThrow(
      'could be study/sub-01/eeg or study/sub-02/eeg',
    );
    await expect(against(['other'])).rejects.toThrow('holds nothing named other');
    await expect(against(['study', 'study/sub-01'])).rejects.toThrow('both be compared');
    expect((await against(['study', 'loose'])).added).toEqual(['loose', 'loose/run']);
  });

  it('prints what it compared, and what it did not', async () => {
    const { source, archive } = await packed();
    const { status, out } = coldframe([
      'verify',
      archive,
      '-q',
      '--against',
      join(source, 'sub-01'),
    ]);
    expect(status).toBe(0);
    expect(out).toContain('with study/sub-01 in the archive');
    expect(out).toContain("left out 3 of the archive's 4 files");
  });

  it('looks at a folder as it was packed, and applies further excludes', async () => {
    needs('links');
    const { source, against } = await packed({ exclude: ['*.tmp'], followLinks: true }, (root) =>
      fs.symlinkSync('README', join(root, 'link')),
    );
    writeTree(source, { 'new.tmp': '' });
    const found = await against(['study']);
    expect(found).toMatchObject({
      identical: 4,
      excluded: ['study/new.tmp', 'study/sub-02/z.tmp'],
    });
    expect(hasDifferences(found)).toBe(false);
    expect(await against(['study'], { exclude: ['sub-01'] })).toMatchObject({
      identical: 3,
      filesOutside: 1,
      added: [],
    });
  });

  it('does not pass over an archived file that a later add excluded', async () => {
    const { source, archive, against } = await packed();
    writeTree(source, { more: 'more', 'sub-02/z.tmp': 'changed' });
    await add(archive, [source], { exclude: ['*.tmp'] });
    expect((await against(['study'])).changed).toEqual(['study/sub-02/z.tmp']);
  });

  it('finds what changes, appears or goes after its turn', async ({ onTestFinished }) => {
    const { source, against } = await packed({}, (root) => {
      for (const path of Object.keys(FILES)) fs.utimesSync(join(root, path), 1e9, 1e9);
    });
    const changed = vi.spyOn(DiskInput.prototype, 'changed');
    onTestFinished(() => changed.mockRestore());
    for (let turn = 1; turn < 4; turn++) changed.mockReturnValueOnce(false);
    changed.mockImplementationOnce(() => {
      fs.appendFileSync(join(source, 'README'), ' again');
      fs.rmSync(join(source, 'sub-01/eeg/run'));
      writeTree(source, { late: '' });
      return false;
    });
    expect(await against(['study'])).toMatchObject({
      identical: 2,
      changed: ['study/README'],
      missing: ['study/sub-01/eeg/run'],
      added: ['study/late'],
    });
  });

  it('finds a late write to a recent file even where its times do not show it', async ({
    onTestFinished,
  }) => {
    const { source, against } = await packed();
    const changed = vi.spyOn(DiskInput.prototype, 'changed').mockImplementation(() => {
      fs.writeFileSync(join(source, 'README'), 'READ ME');
      return false;
    });
    onTestFinished(() => changed.mockRestore());
    expect((await against(['study'])).changed).toEqual(['study/README']);
  });
});

it('says that an archive lies inside the folder, however either is named', async () => {
  needs('links');
  const { folder, source, archive } = await packed();
  expect(placeWarnings([source], archive)).toEqual([]);
  fs.renameSync(archive, join(source, 'sub-01/a.cfa'));
  fs.symlinkSync('study/sub-01/a.cfa', archive);
  fs.symlinkSync('study', join(folder, 'alias'));
  expect(placeWarnings([join(folder, 'alias'), join(source, 'sub-02')], archive)).toHaveLength(1);
  expect(placeWarnings([source], join(source, 'unwritten.cfa'))).toHaveLength(1);
  const { status, err } = coldframe(['verify', archive, '--against', source]);
  expect(status).toBe(4);
  expect(err).toContain(`The archive lies inside ${source}.`);
});

it('gives no all-clear for a parent that holds the archive, or more than was packed', async () => {
  const { folder, archive } = await packed();
  const inside = coldframe(['verify', archive, '--against', folder]);
  expect([inside.status, inside.err]).toEqual([4, expect.stringContaining('lies inside')]);
  const moved = join(scratchFolder(), 'a.cfa');
  fs.renameSync(archive, moved);
  expect(coldframe(['verify', moved, '--against', folder]).status).toBe(0);
  writeTree(folder, { 'never packed': 'x' });
  expect(coldframe(['verify', moved, '--against', folder]).status).toBe(3);
});

it('matches an untouched gzip file that the archive holds in both forms', async () => {
  const zipped = (source: string) => writeTree(source, { 'a.gz': gzipSync('a'.repeat(1000)) });
  const { source, archive, against } = await packed({ gzip: 'content' }, zipped);
  await add(archive, [source]);
  expect(hasDifferences(await against(['study']))).toBe(false);
});

it('uses the excludes of an add that found nothing new', async () => {
  const { source, archive, against } = await packed();
  await add(archive, [writeTree(source, { 'x.log': 'x' })], { exclude: ['*.log'] });
  expect(hasDifferences(await against(['study']))).toBe(false);
});

it('gives no all-clear where a followed link leads to the folder of the archive or its key', async () => {
  needs('links');
  const folder = fs.realpathSync(scratchFolder());
  const raw = writeTree(join(folder, 'raw'), { a: 'a' });
  const { recipient, key } = await keyPair(raw);
  const source = writeTree(join(folder, 'study'), FILES);
  fs.symlinkSync(raw, join(source, 'raw'));
  const archive = join(raw, 'a.cfa');
  await pack([source], archive, { followLinks: true, recipients: [recipient] });
  expect(await verify(archive, { ...key, against: [source] })).toMatchObject({
    ok: false,
    differences: { identical: 6, archiveInside: [raw], keyInside: [raw] },
  });
});

describe.each([undefined, 2 ** 24])(
  'a verification beside another job (part size %s)',
  (partSize) => {
    async function meanwhile(
      command: (archive: string, other: string) => string[],
      options?: VerifyOptions,
    ) {
      const { folder, source, archive } = await packed({ partSize });
      const other = writeTree(join(folder, 'other'), { b: 'b' });
      let done: ReturnType<typeof coldframe> | undefined;
      const onProgress: VerifyOptions['onProgress'] = ({ stage }) => {
        if (stage === (options ? 'verifying' : 'comparing'))
          done ??= coldframe(command(archive, other));
      };
      const report = await verify(archive, { ...(options ?? { against: [source] }), onProgress });
      return { ...report, added: done?.status };
    }

    it('fails once that has replaced the archive', async () => {
      needs('Unix tools');
      const form = partSize ? ['--part-size', '16M'] : [];
      await expect(
        meanwhile((archive, other) => ['pack', other, '-o', archive, '--force', ...form]),
      ).rejects.toThrow(/(was|were) replaced/);
    });

    it.each([{}, { storedOnly: true }])(
      'fails once that has removed from it (%o)',
      async (options) => {
        needs('Unix tools');
        const remove = (archive: string): string[] => ['remove', archive, '--include', 'README'];
        await expect(meanwhile(remove, options)).rejects.toThrow('was replaced');
      },
    );

    it('holds where an add has ended before it has read all', async () => {
      const report = await meanwhile((archive, other) => ['add', archive, other], {});
      expect(report).toMatchObject({ ok: true, added: 0, uncommittedBytes: 0 });
    });

    it('holds where that has only added to it', async () => {
      const report = await meanwhile((archive, other) => ['add', archive, other]);
      expect(report).toMatchObject({ ok: true, added: 0 });
    });
  },
);

it('fails where a part has gone since it was verified', async () => {
  const { source, archive } = await packed({ partSize: 2 ** 24 });
  const part = fs.readdirSync(archive).find((name) => name.endsWith('.cfa'))!;
  const onProgress: VerifyOptions['onProgress'] = ({ stage }) => {
    if (stage === 'comparing') fs.rmSync(join(archive, part), { force: true });
  };
  await expect(verify(archive, { against: [source], onProgress })).rejects.toThrow(part);
});
