// Another job writes what this one is about to replace, or is copying.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Keyring } from '../../../src/engine/archive/keys/keyring.js';
import { encrypt, exportFiles, pack, repair, verify } from '../../../src/engine/index.js';
import { coldframe } from '../../support/cli.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { watchedStorage } from '../../support/storage.js';

function lab() {
  const folder = fs.realpathSync(scratchFolder());
  const source = writeTree(join(folder, 'lab'), { a: noise(10_000), text: 'text '.repeat(99) });
  return { folder, source, other: writeTree(join(folder, 'other'), { c: 'c' }) };
}

it('does not replace an archive that was added to while the sources were scanned', async () => {
  const { folder, source, other } = lab();
  const archive = join(folder, 'b.cfa');
  await pack([source], archive);
  let added: ReturnType<typeof coldframe> | undefined;
  const onProgress = () => void (added ??= coldframe(['add', archive, other]));
  await expect(pack([source], archive, { force: true, onProgress })).rejects.toThrow(
    'written since',
  );
  expect(await verify(archive, { against: [other] })).toMatchObject({ ok: true });
});

it('keeps a complete archive that lost its name to another job, even by force', async () => {
  const { folder, source, other } = lab();
  const [archive, rival] = [join(folder, 'b.cfa'), join(folder, 'c.cfa')];
  await pack([other], rival);
  const storage = watchedStorage((call) => call === 'sync' && fs.copyFileSync(rival, archive));
  await expect(pack([source], archive, { storage })).rejects.toThrow(
    'already exists. The new archive is complete',
  );
  const force = true;
  for (const job of [
    () => pack([other], archive, { force }),
    () => pack([other], archive, { force, resume: true }),
    () => repair(rival, archive, { force }),
    () => exportFiles(rival, archive, { force }),
  ])
    await expect(job()).rejects.toThrow('did not get to name');
  await pack([source], archive, { force, resume: true });
  expect(await verify(archive, { against: [source] })).toMatchObject({ ok: true });
});

it('does not advise force for a set that lost its name, which force does not name', async () => {
  const { folder, source, other } = lab();
  const [set, rival] = [join(folder, 'b.cfs'), join(folder, 'c.cfs')];
  const partSize = 4_000_000;
  await pack([other], rival, { partSize });
  const onEntries = () => fs.cpSync(rival, set, { recursive: true });
  await expect(pack([source], set, { partSize, onEntries })).rejects.toThrow(
    'already exists. The new set is complete',
  );
  await expect(pack([source], set, { partSize, force: true })).rejects.toThrow('in place of');
});

it.each(['pack', 'repair'])(
  '%s does not replace a set that is added to while it runs',
  async (command) => {
    const { folder, other } = lab();
    const [set, original] = [join(folder, 'set'), join(folder, 'original')];
    const options = { partSize: 4_000_000, force: true };
    for (const path of [set, original]) await pack([other], path, options);
    const later = writeTree(join(folder, 'later'), { a: 'a' });
    let added: ReturnType<typeof coldframe> | undefined;
    const onProgress = () => void (added ??= coldframe(['add', set, later]));
    const replacing =
      command === 'pack'
        ? pack([other], set, { ...options, onProgress })
        : repair(original, set, { force: true, onProgress });
    await expect(replacing).rejects.toThrow(/written since.*has been kept/);
    expect(await verify(set, { against: [later] })).toMatchObject({ ok: true });
  },
);

it('does not put a mended copy over an archive that was added to while the damaged one was read', async () => {
  const { folder, source, other } = lab();
  const [archive, output] = [join(folder, 'b.cfa'), join(folder, 'c.cfa')];
  await pack([source], archive);
  await repair(archive, output);
  let added: ReturnType<typeof coldframe> | undefined;
  const onProgress = () => void (added ??= coldframe(['add', output, other]));
  await expect(repair(archive, output, { force: true, onProgress })).rejects.toThrow(
    'written since',
  );
  expect(await verify(output, { against: [other] })).toMatchObject({ ok: true });
  expect(await repair(archive, output, { force: true })).toMatchObject({ ok: true, commit: 1 });
});

it.each(['encrypt', 'export'])(
  'does not let %s replace an archive that was added to while it waited for a passphrase',
  async (command) => {
    const { folder, source, other } = lab();
    const [archive, output] = [join(folder, 'b.cfa'), join(folder, 'c.cfa')];
    await pack([source], archive);
    fs.copyFileSync(archive, output);
    let added: ReturnType<typeof coldframe> | undefined;
    const ask = () => ((added ??= coldframe(['add', output, other])), 'open sesame');
    const options = { force: true, encrypt: true, keyring: new Keyring({}, { ask }) };
    await expect(
      command === 'encrypt'
        ? encrypt(archive, output, options)
        : exportFiles(archive, output, options),
    ).rejects.toThrow('written since');
    expect(await verify(output, { against: [other] })).toMatchObject({ ok: true });
  },
);

it('does not name a finished job over an archive that was added to while the job was checked', async () => {
  const { folder, source, other } = lab();
  const output = join(folder, 'c.cfa');
  await pack([source], output);
  fs.copyFileSync(output, `${output}.partial`);
  let added: ReturnType<typeof coldframe> | undefined;
  const onProgress = () => void (added ??= coldframe(['add', output, other]));
  await expect(pack([source], output, { force: true, resume: true, onProgress })).rejects.toThrow(
    'written since',
  );
  expect(await verify(output, { against: [other] })).toMatchObject({ ok: true });
});

it('does not let a tar file replace one that another job wrote meanwhile', async () => {
  const { folder, source } = lab();
  const [archive, output] = [join(folder, 'b.cfa'), join(folder, 'b.tar')];
  await pack([source], archive);
  const onProgress = () => fs.writeFileSync(output, 'theirs');
  await expect(exportFiles(archive, output, { force: true, onProgress })).rejects.toThrow(
    'written since',
  );
  expect(fs.readFileSync(output, 'utf8')).toBe('theirs');
});

it.each(['repair', 'encrypt'])(
  '%s makes no copy of an archive that is added to meanwhile',
  async (command) => {
    const { folder, other } = lab();
    const [archive, copy] = [join(folder, 'b.cfa'), join(folder, 'copy.cfa')];
    await pack([other], archive);
    const later = writeTree(join(folder, 'later'), { a: 'a' });
    let added: ReturnType<typeof coldframe> | undefined;
    const storage = watchedStorage(() => void (added ??= coldframe(['add', archive, later])));
    const copying =
      command === 'repair'
        ? repair(archive, copy, { storage })
        : encrypt(archive, copy, { storage, passphrase: 'p' });
    await expect(copying).rejects.toThrow('no copy was made');
    expect(fs.readdirSync(folder).filter((name) => name.startsWith('copy'))).toEqual([]);
  },
);
