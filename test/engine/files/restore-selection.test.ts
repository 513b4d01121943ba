import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cat, extract, pack, type PackOptions } from '../../../src/engine/index.js';
import { TargetFolder } from '../../../src/engine/commands/extract/target-folder.js';
import { CLI, coldframe } from '../../support/cli.js';
import { noise, scratchFolder, snapshot, writeTree } from '../../support/files.js';
import { DraftFile } from '../../../src/engine/store/draft-file.js';
import { needs } from '../../support/platform.js';

function study(files: Parameters<typeof writeTree>[1], links: Record<string, string> = {}) {
  if (Object.keys(links).length > 0) needs('links');
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'study'), files);
  for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, join(source, path));
  const [archive, out] = [join(folder, 'a.cfa'), join(folder, 'out')];
  const packed = (options?: PackOptions) => pack([source], archive, options);
  return { folder, source, archive, out, packed };
}

const pathsIn = (folder: string) => Object.keys(snapshot(folder)).slice(1);

describe('what a restore replaces', () => {
  async function overChanges() {
    const at = study({ a: 'one', same: 'same', new: 'new', 'sub/b': 'b', c: 'c' }, { link: 'a' });
    await at.packed();
    writeTree(join(at.out, 'study'), { a: 'ONE', same: 'same', sub: '', link: '', 'c/x': '' });
    return at;
  }
  const replaced = ['study/a', 'study/link', 'study/sub'];

  it.each([false, true])(
    'is listed by a dry run, which writes nothing (force: %s)',
    async (force) => {
      const { archive, out } = await overChanges();
      const before = snapshot(out);
      const foreseen = await extract(archive, out, { force, dryRun: true });
      expect(foreseen).toMatchObject({ dryRun: true, replaced, alreadyThere: 1 });
      expect(snapshot(out)).toEqual(before);

      const done = await extract(archive, out, { force });
      expect(done.replaced).toEqual(force ? replaced : []);
      expect(done.failed).toEqual(foreseen.failed);
      expect(done.restoredBytes).toBe(foreseen.restoredBytes);
      expect(done.failed.filter(({ leftAlone }) => !leftAlone)).toMatchObject([
        { path: 'study/c' },
      ]);
      expect(done.failed).toHaveLength(force ? 1 : 5);
    },
  );

  it('is nothing where the target does not exist, and a dry run does not make it', async () => {
    const { archive, out, packed } = study({ 'sub/b': 'two' });
    await packed();
    const { status, out: printed } = coldframe([
      'extract',
      archive,
      '-o',
      join(out, 'deep'),
      '--dry-run',
    ]);
    expect([status, fs.existsSync(out)]).toEqual([0, false]);
    expect(printed).toContain('1 file, 3 B, would be restored');
  });
});

describe('a selection', () => {
  const annexed = () =>
    study(
      {
        'objects/k1': 'one',
        'objects/k2': 'two',
        'v2/x': 'x',
        'v2/y': 'y',
        'sub/own': '',
        'hop/z': '',
      },
      {
        'sub/chain': '../hop/../latest/next',
        latest: 'v2',
        'v2/next': '../objects/k1',
        'sub/loop': 'loop',
        all: 'v2',
      },
    );

  it('brings what its links lead to, through chains and linked folders, and no more', async () => {
    const { archive, out, packed } = annexed();
    await packed();
    const { omitted } = await extract(archive, out, { paths: ['study/sub'] });
    expect(fs.readFileSync(join(out, 'study/sub/chain'), 'utf8')).toBe('one');
    expect(pathsIn(join(out, 'study')).join(' ')).toBe(
      '/hop /latest /objects /objects/k1 /sub /sub/chain /sub/loop /sub/own /v2 /v2/next',
    );
    expect(omitted).toMatchObject([{ path: 'study/sub/loop' }]);
  });

  it.each([
    ['study/all', '/all /objects /objects/k1 /v2 /v2/next /v2/x /v2/y'],
    ['study/all/x', '/all /v2 /v2/x'],
  ])('may be, or pass through, a link to a folder: %s', async (path, expected) => {
    const { archive, out, packed } = annexed();
    await packed();
    await extract(archive, out, { paths: [path] });
    expect(pathsIn(join(out, 'study')).join(' ')).toBe(expected);
    await expect(extract(archive, out, { paths: ['study/all/no'] })).rejects.toThrow('is not in');
  });

  it('is followed by cat in the same way', async () => {
    const { archive, packed } = annexed();
    await packed();
    let text = '';
    await cat(archive, 'study/sub/chain', (bytes) => void (text += Buffer.from(bytes).toString()));
    expect(text).toBe('one');
    await expect(cat(archive, 'study/sub/loop', () => undefined)).rejects.toThrow(
      'leads to no file',
    );
  });

  it('says what was never packed within it', async () => {
    const { archive, out, packed } = study({ 'a/x.tmp': '', 'b/y': '' }, { 'b/gone': 'nowhere' });
    await packed({ exclude: ['*.tmp'] });
    const run = (path: string) => coldframe(['extract', archive, path, '-o', out]);
    expect(run('study/a')).toMatchObject({ status: 0, err: '' });
    expect(run('study/a').out).toContain('Left out: study/a/x.tmp');
    expect(run('study/b').status).toBe(3);
    expect(run('study/b').err).toContain('Not in the archive: study/b/gone');
    expect(run('study/a/x.tmp').err).toContain('it was excluded');
  });

  it('gives the folders around it their own mode and time, and leaves existing ones', async () => {
    needs('modes');
    const { source, archive, out, packed } = study({ 'sub/a': '', 'sub/b': '' });
    fs.chmodSync(source, 0o700);
    fs.chmodSync(join(source, 'sub'), 0o550);
    await packed();
    await extract(archive, out, { paths: ['study/sub/a'] });
    const [original, restored] = [snapshot(source), snapshot(join(out, 'study'))];
    expect([restored[''], restored['/sub']]).toEqual([original[''], original['/sub']]);

    fs.chmodSync(join(out, 'study'), 0o750);
    expect((await extract(archive, out, { paths: ['study/sub/b'], force: true })).failed).toEqual(
      [],
    );
    const modes = ['study', 'study/sub'].map((path) => fs.statSync(join(out, path)).mode & 0o777);
    expect(modes).toEqual([0o750, 0o550]);
    for (const root of [source, join(out, 'study')]) fs.chmodSync(join(root, 'sub'), 0o700);
  });
});

describe('temporary files', () => {
  const temporary = (folder: string) =>
    pathsIn(folder).filter((path) => path.includes('.coldframe-'));

  it('of a killed restore are cleared by the next', async () => {
    const { folder, source, archive, out, packed } = study({ 'sub/a': 'one' });
    await packed();
    const killer = join(folder, 'kill.cjs');
    fs.writeFileSync(
      killer,
      `require('fs').futimesSync = () => process.kill(process.pid, 'SIGKILL');`,
    );
    spawnSync(process.execPath, ['-r', killer, CLI, 'extract', archive, '-o', out]);
    expect(temporary(out)).toHaveLength(2);
    await extract(archive, out);
    expect(temporary(out)).toEqual([]);
    expect(pathsIn(join(out, 'study'))).toEqual(pathsIn(source));
  });

  it("of a running restore stay, and so do a user's files", async () => {
    const archived = '.coldframe-0123456789ab.partial';
    const { archive, out, packed } = study({ 'sub/a': 'one', [`sub/${archived}`]: 'data' });
    await packed();
    writeTree(out, { 'study/sub/.coldframe-notes.partial': '', [`study/sub/${archived}`]: 'data' });
    const running = new TargetFolder(join(out, 'study'));
    const draft = new DraftFile(
      running.draftFor({
        path: 'sub/b',
        type: 'file',
        permissions: 0o600,
        modifiedNs: 0n,
      }),
    );
    const before = temporary(out);
    await extract(archive, out, { paths: ['study/sub/a'] });
    expect([before.length, temporary(out)]).toEqual([4, before]);
    draft.discard();
    running.close();
  });
});

it('restores a sparse file sparse', async () => {
  const hole = Buffer.alloc(3_000_001);
  const content = Buffer.concat([hole, noise(5000), hole, hole, hole, Buffer.of(1), hole]);
  const { archive, out, packed } = study({ image: content });
  await packed({ mode: 'zstd' });
  await extract(archive, out);
  expect(fs.readFileSync(join(out, 'study/image')).equals(content)).toBe(true);
  expect(fs.statSync(join(out, 'study/image')).blocks * 512).toBeLessThan(200_000);
});
