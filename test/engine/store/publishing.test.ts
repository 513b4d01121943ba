import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { withArchive } from '../../../src/engine/archive/open-archive.js';
import { diskStorage, type Storage } from '../../../src/engine/store/storage.js';
import { add, extract, list, pack, remove, repair, verify } from '../../../src/engine/index.js';
import { scratchFolder, writeTree } from '../../support/files.js';
import { systemError, watchedStorage } from '../../support/storage.js';

async function site() {
  const folder = fs.realpathSync(scratchFolder());
  const source = writeTree(join(folder, 'lab'), { a: 'a', 'sub/b': 'b' });
  const archive = join(folder, 'a.cfa');
  await pack([source], archive);
  return { folder, source, archive };
}

type Site = Awaited<ReturnType<typeof site>>;

function openFiles() {
  return fs.readdirSync('/proc/self/fd').flatMap((name) => {
    const link = `/proc/self/fd/${name}`;
    return fs.existsSync(link) ? [fs.readlinkSync(link)] : [];
  });
}

describe.each([
  ['remove', ({ archive }: Site, storage: Storage) => remove(archive, ['lab/a'], { storage })],
  [
    'pack',
    ({ source, archive }: Site, storage: Storage) =>
      pack([source], archive, { storage, force: true }),
  ],
])('%s, in replacing an archive', (_, run) => {
  it.runIf(process.platform === 'linux')('holds neither file open', async () => {
    const at = await site();
    let held: string[] | undefined;
    await run(
      at,
      watchedStorage((call) => void (call === 'rename' && (held = openFiles()))),
    );
    expect(held?.filter((path) => path.startsWith(at.archive))).toEqual([]);
  });

  it('keeps the new one when the rename deletes the old one and fails', async () => {
    const at = await site();
    const rename = (_from: string, to: string) => {
      fs.rmSync(to);
      throw systemError('EACCES');
    };
    const partial = `${at.archive}.partial`;
    await expect(run(at, { ...diskStorage, rename })).rejects.toThrow(
      `has been kept as ${partial}`,
    );
    await expect(pack([join(at.source, 'sub')], at.archive, { force: true })).rejects.toThrow(
      'did not get to name',
    );
    expect((await verify(partial)).ok).toBe(true);
  });

  it('does not advise renaming what it left over an archive that may have grown', async () => {
    const at = await site();
    const rename = () => {
      throw systemError('EACCES');
    };
    const caution = `Do not put it in place of ${at.archive},`;
    await expect(run(at, { ...diskStorage, rename })).rejects.toThrow(caution);
    await add(at.archive, [writeTree(join(at.folder, 'more'), { c: 'c' })]);
    await expect(run(at, diskStorage)).rejects.toThrow(caution);
    fs.rmSync(`${at.archive}.partial`);
    await run(at, diskStorage);
    expect((await verify(at.archive)).ok).toBe(true);
  });
});

describe.skipIf(process.platform === 'win32')(
  'an archive is no more readable than its sources',
  () => {
    const modeOf = (path: string) => fs.statSync(path).mode & 0o777;
    const withUmask = () => {
      const before = process.umask(0o022);
      onTestFinished(() => void process.umask(before));
    };

    it.each([
      ['.', 0o700, 0o600],
      ['sub', 0o750, 0o640],
      ['sub/b', 0o600, 0o600],
      ['sub', 0o711, 0o600],
      ['sub', 0o755, 0o644],
    ])('with %s at %d, from its first byte on', async (path, mode, expected) => {
      withUmask();
      const { folder, source, archive } = await site();
      fs.chmodSync(join(source, path), mode);
      const [fresh, modes] = [join(folder, 'b.cfa'), new Set<number>()];
      const storage = watchedStorage(
        (call) => void (call === 'write' && modes.add(modeOf(`${fresh}.partial`))),
      );
      await pack([source], fresh, { storage });
      await add(archive, [writeTree(source, { new: 'new' })]);
      await repair(fresh, join(folder, 'c.cfa'));
      await remove(fresh, ['lab/a']);
      expect([...modes, ...[fresh, archive, join(folder, 'c.cfa')].map(modeOf)]).toEqual(
        Array(4).fill(expected),
      );
    });

    it('where a folder above them, or above a followed link, is private', async () => {
      withUmask();
      const { folder, source } = await site();
      const open = writeTree(join(folder, 'open'), { c: 'c' });
      fs.symlinkSync(join(source, 'a'), join(open, 'link'));
      const modesWith = async (mode: number) => {
        fs.chmodSync(source, mode);
        await pack([join(source, 'a')], join(folder, 'b.cfa'));
        await pack([open], join(folder, 'c.cfa'), { followLinks: true });
        const made = ['b.cfa', 'c.cfa'].map((name) => join(folder, name));
        const modes = made.map(modeOf);
        made.forEach((path) => fs.rmSync(path));
        return modes;
      };
      expect(await modesWith(0o700)).toEqual([0o600, 0o600]);
      expect(await modesWith(0o711)).toEqual([0o644, 0o644]);
    });

    it.runIf(process.platform === 'linux')(
      'where an access list only seems to admit the group',
      async ({ skip }) => {
        withUmask();
        const { folder, source } = await site();
        const { status } = spawnSync('setfacl', ['-m', 'u:1234:r,g::-,o::-', join(source, 'a')]);
        if (status !== 0) skip('It needs setfacl, and a drive that has access lists.');
        expect(modeOf(join(source, 'a'))).toBe(0o640);
        await pack([source], join(folder, 'b.cfa'));
        expect(modeOf(join(folder, 'b.cfa'))).toBe(0o600);
      },
    );

    it('nor is what it restores, where an add finds that they have been closed', async () => {
      withUmask();
      const { folder, source, archive } = await site();
      const restoredModes = async (target: string) => {
        await extract(archive, join(folder, target));
        return ['lab', 'lab/a'].map((path) => modeOf(join(folder, target, path)));
      };
      fs.chmodSync(source, 0o700);
      fs.chmodSync(join(source, 'a'), 0o600);
      await add(archive, [source]);
      expect([modeOf(archive), ...(await restoredModes('one'))]).toEqual([0o600, 0o700, 0o600]);
      fs.chmodSync(source, 0o755);
      await add(archive, [source]);
      expect(await restoredModes('two')).toEqual([0o700, 0o600]);
      await add(archive, [source], { replace: true });
      await remove(archive, ['lab/sub']);
      expect(await restoredModes('three')).toEqual([0o755, 0o600]);
    });

    it('nor a closed file that has changed too, or that was a hard link', async () => {
      withUmask();
      const { folder, source, archive } = await site();
      fs.linkSync(join(source, 'a'), join(source, 'link'));
      await pack([source], archive, { force: true });
      fs.rmSync(join(source, 'link'));
      writeTree(source, { link: 'a', 'sub/b': 'changed' });
      for (const path of ['link', 'sub/b']) fs.chmodSync(join(source, path), 0o600);
      expect((await add(archive, [source])).entries).toEqual([]);
      await extract(archive, join(folder, 'out'));
      const modes = ['a', 'link', 'sub/b'].map((path) => modeOf(join(folder, 'out/lab', path)));
      expect(modes).toEqual([0o644, 0o600, 0o600]);
    });

    it.runIf(process.getuid?.() === 0)('where only a group may read them', async () => {
      withUmask();
      const { folder, source, archive } = await site();
      fs.chmodSync(source, 0o750);
      fs.chownSync(source, 0, 4242);
      await pack([source], join(folder, 'b.cfa'));
      expect(fs.statSync(join(folder, 'b.cfa'))).toMatchObject({ gid: 4242, mode: 0o100640 });
      await add(archive, [writeTree(source, { new: 'new' })]);
      expect(modeOf(archive)).toBe(0o600);
    });
  },
);

it('erases a folder with what was left out of it, and the globs that name it', async () => {
  const { source, archive } = await site();
  writeTree(source, { 'Jane Doe/scan': 'x', 'Jane Doe/Jane.tmp': 'y', 'other.log': 'z' });
  await pack([source], archive, { force: true, exclude: ['Jane Doe/*.tmp', '*.log'] });
  await add(archive, [writeTree(source, { c: 'c' })], {
    exclude: ['Jane*', 'Jane Doe*.bak', '*.log'],
  });
  const { removed } = await remove(archive, ['lab/Jane Doe']);
  expect(removed).toEqual(['lab/Jane Doe', 'lab/Jane Doe/Jane.tmp', 'lab/Jane Doe/scan']);
  for (const commit of [1, 2]) {
    const sources = await withArchive(archive, { commit }, ({ catalog }) => catalog.sources);
    expect(sources).toMatchObject([{ exclude: ['*.log'] }]);
    expect(JSON.stringify(await list(archive, { commit }))).not.toContain('Jane');
  }
});
