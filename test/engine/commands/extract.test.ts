import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { extract, pack } from '../../../src/engine/index.js';
import { TargetFolder } from '../../../src/engine/commands/extract/target-folder.js';
import { scratchFolder, snapshot, writeTree } from '../../support/files.js';
import { DraftFile } from '../../../src/engine/store/draft-file.js';
import { needs } from '../../support/platform.js';

async function packed() {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'study'), { a: 'one', 'sub/b': 'two' });
  await pack([source], join(folder, 'a.cfa'));
  return { folder, source, archive: join(folder, 'a.cfa'), out: join(folder, 'out') };
}

describe('restoring', () => {
  it('skips what is identical, and replaces what differs only when forced', async () => {
    const { archive, out } = await packed();
    writeTree(out, { 'study/a': 'ONE', 'study/sub/b': 'two' });
    expect(await extract(archive, out)).toMatchObject({
      alreadyThere: 1,
      failed: [{ path: 'study/a', damaged: false }],
    });
    expect(fs.readFileSync(join(out, 'study/a'), 'utf8')).toBe('ONE');
    expect((await extract(archive, out, { force: true })).failed).toEqual([]);
    expect(fs.readFileSync(join(out, 'study/a'), 'utf8')).toBe('one');
  });

  it('never replaces the archive that it reads', async () => {
    const { archive, out } = await packed();
    fs.mkdirSync(join(out, 'study'), { recursive: true });
    const moved = join(out, 'study/a');
    fs.copyFileSync(archive, moved);
    expect((await extract(moved, out, { force: true })).failed).toMatchObject([
      { path: 'study/a' },
    ]);
    expect(fs.readFileSync(moved)).toEqual(fs.readFileSync(archive));
  });

  it.each([false, true])(
    'writes nothing through a link in the target (force: %s)',
    async (force) => {
      needs('links');
      const { folder, archive, out } = await packed();
      const elsewhere = writeTree(join(folder, 'elsewhere'), { victim: 'safe' });
      fs.mkdirSync(join(out, 'study'), { recursive: true });
      fs.symlinkSync(elsewhere, join(out, 'study/sub'));
      fs.symlinkSync(join(elsewhere, 'victim'), join(out, 'study/a'));
      const before = snapshot(elsewhere);
      const { failed } = await extract(archive, out, { force });
      expect(snapshot(elsewhere)).toEqual(before);
      expect(failed.map(({ path }) => path)).toEqual(
        force ? [] : ['study/a', 'study/sub', 'study/sub/b'],
      );
    },
  );

  it('takes a selection, and refuses a path that is not there', async () => {
    const { archive, out } = await packed();
    await extract(archive, out, { paths: ['./study/sub/'] });
    expect(Object.keys(snapshot(out))).toEqual(['', '/study', '/study/sub', '/study/sub/b']);
    await expect(extract(archive, out, { paths: ['study/su'] })).rejects.toThrow(
      'study/su is not in',
    );
  });

  it('never lets one restored name replace another that the drive takes for the same', () => {
    const out = scratchFolder();
    const target = new TargetFolder(out, { force: true });
    const entry = { type: 'file', permissions: 0o644, modifiedNs: 0n } as const;
    const restore = (path: string, text: string) => {
      const draft = new DraftFile(target.draftFor({ ...entry, path }));
      draft.write([Buffer.from(text)]);
      target.settleDraft(path, draft.finish());
    };
    restore('Scan', 'first');
    // As a drive that ignores case would, this shows the same file under the second name.
    fs.renameSync(join(out, 'Scan'), join(out, 'scan'));
    expect(() => restore('scan', 'second')).toThrow('its name is the same as Scan');
    expect(fs.readFileSync(join(out, 'scan'), 'utf8')).toBe('first');
    target.close();
  });

  it('reads and writes where the system takes link/.. to lead', async () => {
    needs('Unix paths');
    const { folder, archive } = await packed();
    writeTree(folder, { 'far/deep/x': '', 'far/study/far': 'far' });
    fs.symlinkSync('far/deep', join(folder, 'link'));
    await pack([`${folder}/link/../study`], archive, { force: true });
    await extract(archive, `${folder}/link/../out`);
    expect(fs.readdirSync(join(folder, 'far/out/study'))).toEqual(['far']);
  });

  it('keeps a private folder private if it is stopped', async () => {
    needs('modes');
    const { source, archive, out } = await packed();
    fs.chmodSync(join(source, 'sub'), 0o700);
    await pack([source], archive, { force: true });
    await expect(extract(archive, out, { signal: AbortSignal.abort() })).rejects.toThrow();
    expect(fs.statSync(join(out, 'study/sub')).mode & 0o777).toBe(0o700);
  });

  it('leaves no half file when cancelled', async () => {
    const { archive, out } = await packed();
    const controller = new AbortController();
    const onProgress = ({ stage = '' }) => stage === 'restoring' && controller.abort();
    await expect(
      extract(archive, out, { signal: controller.signal, onProgress }),
    ).rejects.toMatchObject({ kind: 'cancelled' });
    expect(Object.values(snapshot(out, { attributes: false }))).toEqual([
      'folder',
      'folder',
      'folder',
    ]);
  });
});
