import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { diskStorage } from '../../../src/engine/store/storage.js';
import {
  add,
  pack,
  protect,
  remove,
  unfinishedJob,
  verify,
  type AddOptions,
} from '../../../src/engine/index.js';
import { coldframe } from '../../support/cli.js';
import { noise, reproducible, scratchFolder, writeTree } from '../../support/files.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const CHOICES: AddOptions = { exclude: ['*.tmp'], mode: 'store' };
const failingSync = watchedStorage((call) => {
  if (call === 'sync') throw systemError('EIO');
});

async function interrupted(command: string) {
  const folder = fs.realpathSync(scratchFolder());
  const files = {
    a: noise(1_200_000),
    b: noise(1_200_000, 1),
    text: 'text '.repeat(99),
    'x.tmp': 'x',
  };
  const source = writeTree(join(folder, 'lab'), files);
  const other = writeTree(join(folder, 'other'), { c: 'c' });
  const archive = join(folder, 'a.cfa');
  if (command === 'add') await pack([writeTree(join(folder, 'old'), { d: 'd' })], archive);
  const run = (sources: string[], options: AddOptions, to = archive) =>
    command === 'add' ? add(to, sources, options) : pack(sources, to, options);
  if (command === 'add') fs.copyFileSync(archive, `${archive}.calm`);
  await expect(run([source], { ...CHOICES, storage: failingSync })).rejects.toThrow('--resume');
  return {
    folder,
    source,
    other,
    archive,
    run,
    holder: command === 'add' ? archive : `${archive}.partial`,
  };
}

describe.each(['pack', 'add'])('an interrupted %s', (command) => {
  it('is resumed with its own options, to the very bytes of one that was not', async () => {
    reproducible();
    const { source, archive, holder, run } = await interrupted(command);
    expect(unfinishedJob(holder)).toMatchObject({
      command,
      archive,
      sources: [source],
      options: CHOICES,
    });
    const args = command === 'add' ? [archive, source] : [source, '-o', archive];
    const { entries, omitted } = JSON.parse(
      coldframe([command, ...args, '--resume', '--json']).out,
    );
    expect(omitted).toMatchObject([{ path: 'lab/x.tmp', missing: false }]);
    expect(entries[1].reason).toContain('interrupted');
    await run([source], CHOICES, `${archive}.calm`);
    expect(fs.readFileSync(archive).equals(fs.readFileSync(`${archive}.calm`))).toBe(true);
    expect(unfinishedJob(archive)).toBeNull();
  });

  it('is not resumed with other sources or options, and not destroyed by another job', async () => {
    const { source, other, holder, run } = await interrupted(command);
    const before = fs.readFileSync(holder);
    await expect(run([source], { resume: true, mode: 'zstd' })).rejects.toThrow(
      'its mode option was "store", not "zstd"',
    );
    for (const resume of [true, false]) {
      await expect(run([other], { resume })).rejects.toThrow(`its sources were ${source}`);
    }
    expect(fs.readFileSync(holder).equals(before)).toBe(true);
    expect((await run([other], { force: true })).warnings.join()).toContain('was discarded');
  });

  it('starts again when it is run as before, and then succeeds when it is resumed', async () => {
    const { source, run } = await interrupted(command);
    const first = await run([source], CHOICES);
    expect(first.warnings).toEqual([]);
    expect(await run([source], { ...CHOICES, resume: true })).toMatchObject({
      digest: first.digest,
    });
  });
});

it("keeps an interrupted add's work from protect and remove, and the archive whole", async () => {
  const { archive } = await interrupted('add');
  await expect(protect(archive, 10)).rejects.toThrow("another job's work");
  await expect(remove(archive, ['old/d'])).rejects.toThrow("another job's work");
  expect(await verify(archive)).toMatchObject({ ok: true, commit: 1 });
});

describe('resuming a finished pack', () => {
  it('is refused where the archive is of other data', async () => {
    const { source, other, archive } = await interrupted('pack');
    await pack([source], archive, { resume: true });
    await expect(pack([other], archive, { resume: true })).rejects.toThrow('no job to resume');
    await expect(
      pack([writeTree(source, { text: 'new' })], archive, { resume: true }),
    ).rejects.toThrow('no job to resume');
  });

  it('gives the archive its name, if that was all that was left', async () => {
    const { source, archive } = await interrupted('pack');
    const link = () => {
      throw systemError('EIO');
    };
    await expect(
      pack([source], archive, { resume: true, storage: { ...diskStorage, link } }),
    ).rejects.toThrow('has been kept');
    expect(await pack([source], archive, { resume: true })).toMatchObject({ files: 3 });
    expect(fs.existsSync(`${archive}.partial`)).toBe(false);
  });
});

it('does not pass a finished archive off as one with other options', async () => {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 's'), { 'a.gz': gzipSync('a'.repeat(1000)) });
  const archive = join(folder, 'a.cfa');
  await pack([source], archive, { gzip: 'content' });
  const resumed = (options: object) => pack([source], archive, { resume: true, ...options });
  await expect(resumed({ gzip: 'exact' })).rejects.toThrow('only the content of s/a');
  await expect(resumed({ parity: 20 })).rejects.toThrow('5% repair data, not 20%');
  expect(await resumed({ gzip: 'content', parity: 5 })).toMatchObject({ files: 1 });
});

describe.each([undefined, 4_000_000])('a resumed pack with a part size of %s', (partSize) => {
  async function replacing() {
    const { folder, source, other } = await interrupted('pack');
    const archive = join(folder, 'b');
    await pack([other], archive, { partSize });
    const stop = new AbortController();
    const options = { ...CHOICES, partSize, shareSize: partSize && 1_300_000, force: true };
    const onFile = ({ path }: { path: string }) => void (path === 'lab/b' && stop.abort());
    const failure = partSize ? { onFile, signal: stop.signal } : { storage: failingSync };
    await expect(pack([source], archive, { ...options, ...failure })).rejects.toThrow('--resume');
    return { source, other, archive };
  }

  it('replaces the archive that its force was given for', async () => {
    const { source, archive } = await replacing();
    expect(await pack([source], archive, { resume: true })).toMatchObject({ files: 3 });
  });

  it('needs force again for one that has been added to since', async () => {
    const { source, other, archive } = await replacing();
    await add(archive, [writeTree(other, { later: 'later' })]);
    await expect(pack([source], archive, { resume: true })).rejects.toThrow('written since');
    expect(await verify(archive, { against: [other] })).toMatchObject({ ok: true });
    expect(await pack([source], archive, { resume: true, force: true })).toMatchObject({
      files: 3,
    });
  });
});
