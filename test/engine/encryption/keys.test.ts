import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { Decrypter } from 'age-encryption';
import { describe, expect, it } from 'vitest';
import { readPassphrase } from '../../../src/engine/archive/keys/key-files.js';
import { openArchive } from '../../../src/engine/archive/open-archive.js';
import * as engine from '../../../src/engine/index.js';
import { golden } from '../../receiver/decoders.js';
import { isInstalled } from '../../support/compressors.js';
import { flipByte, scratchFolder } from '../../support/files.js';
import { confidentialLab, encryptedLab, keyPair } from '../../support/keys.js';
import { fullDriveAt, systemError, watchedStorage } from '../../support/storage.js';

const { encrypt, keys, list, pack, saveWrappedKeys, verify } = engine;

function encryptionOf(archive: string, key: engine.OpenOptions) {
  const open = openArchive(archive, key);
  open.close();
  return open.encryption!;
}

describe('keys', () => {
  it('are added by a commit, which leaves the earlier bytes alone', async () => {
    const { archive, folder, key, recipient } = await encryptedLab();
    const other = await keyPair(folder, 'other');
    const before = fs.readFileSync(archive).subarray(160);
    const adding = { ...key, addRecipients: [other.recipient, recipient] };
    expect(await keys(archive, adding)).toMatchObject({
      keysAdded: 1,
      keys: [
        { name: recipient, given: true },
        { name: other.recipient, given: false },
      ],
    });
    expect(fs.readFileSync(archive).indexOf(before)).toBe(160);
    expect(await verify(archive, { ...other.key, commit: 1 })).toMatchObject({ ok: true });
    expect(await keys(archive, adding)).toMatchObject({ keysAdded: 0, commit: 2 });
  });

  it('are removed together with the key that they wrapped, and an absent passphrase goes on working', async () => {
    const passphrase = 'kept in the safe';
    const { archive, folder, key, recipient } = await encryptedLab(3, { passphrase });
    const other = await keyPair(folder, 'other');
    const before = encryptionOf(archive, key);
    const change = { ...key, remove: [recipient], addRecipients: [other.recipient] };
    expect(await keys(archive, change)).toMatchObject({ keysAdded: 1, keysRemoved: 1, commit: 1 });
    expect(fs.readFileSync(archive).includes(Buffer.from(before.wrapped[0]!))).toBe(false);
    expect(encryptionOf(archive, other.key).key).not.toEqual(before.key);
    await expect(list(archive, key)).rejects.toThrow('does not open it');
    expect(await verify(archive, { passphrase })).toMatchObject({ ok: true, files: 5 });
  });

  it('keep their names, so that a change that is repeated removes no other', async () => {
    const { archive, folder, key } = await encryptedLab(3, { passphrase: 'old' });
    const namesAfter = async (change: engine.KeysOptions) =>
      (await keys(archive, { ...key, ...change })).keys
        .filter(({ type }) => type === 'passphrase')
        .map(({ name }) => name);
    const change = { addPassphrase: 'new', remove: await namesAfter({}) };
    const names = await namesAfter(change);
    await expect(namesAfter(change)).rejects.toThrow('not among');
    const [, locked] = await saveWrappedKeys(archive, join(folder, 'wrapped'));
    expect([basename(locked!, '.age')]).toEqual(names);
  });

  it.each(['added', 'swapped'])(
    'are the old or the new after a crash while they are %s',
    async (how) => {
      const { archive, folder, key, recipient } = await encryptedLab();
      const other = await keyPair(folder, 'other');
      const change = {
        addRecipients: [other.recipient],
        remove: how === 'added' ? [] : [recipient],
      };
      const either = { identityFiles: [...key.identityFiles, other.file], threads: 1 };
      const before = fs.readFileSync(archive);
      for (let last = 0, hasEnded = false; !hasEnded; last++) {
        fs.writeFileSync(archive, before);
        fs.rmSync(`${archive}.partial`, { force: true });
        let calls = 0;
        const storage = watchedStorage((_, tear) => {
          if (calls === last) tear();
          if (calls++ >= last) throw systemError('EIO');
        });
        hasEnded = await keys(archive, { ...key, ...change, storage }).then(Boolean, () => false);
        expect(await verify(archive, hasEnded ? other.key : either), `call ${last}`).toMatchObject({
          ok: true,
          files: 2,
        });
      }
    },
  );

  it('are not changed by a request that makes no sense, and no secret is repeated', async () => {
    const { archive, key, recipient, identity } = await encryptedLab();
    const before = fs.readFileSync(archive);
    const mistyped = recipient.slice(0, -1) + (recipient.endsWith('q') ? 'p' : 'q');
    for (const [options, message] of [
      [{ remove: [recipient] }, 'no key'],
      [{ remove: [identity] }, 'not among'],
      [{ addRecipients: [identity] }, 'A secret key was given'],
      [{ addRecipients: [mistyped] }, 'mistyped'],
      [{ identityFiles: [identity] }, 'Cannot read the identity file'],
    ] satisfies [engine.KeysOptions, string][]) {
      const said = await keys(archive, { ...key, ...options }).then(String, String);
      expect(said).toContain(message);
      expect(said).not.toContain(identity);
    }
    expect(fs.readFileSync(archive).equals(before)).toBe(true);
  });
});

describe.skipIf(!isInstalled('age'))('the age tool', () => {
  it('makes keys that open an archive, and opens the wrapped key', async () => {
    const { source, archive, folder } = await confidentialLab();
    const file = join(folder, 'made-by-age.txt');
    execFileSync('age-keygen', ['-o', file], { stdio: 'ignore' });
    const recipient = execFileSync('age-keygen', ['-y', file], { encoding: 'utf8' });
    const passphrase = 'open sesame';
    await pack([source], archive, { recipients: [recipient], passphrase });
    const [wrapped, locked] = await saveWrappedKeys(archive, join(folder, 'wrapped'));
    const hex = Buffer.from(encryptionOf(archive, { identityFiles: [file] }).key).toString('hex');
    expect(String(execFileSync('age', ['-d', '-i', file, wrapped!]))).toContain(`key ${hex}\n`);

    // It takes a passphrase only from a terminal.
    const script = 'import pty, sys; pty.spawn(sys.argv[1:])';
    const command = ['-c', script, 'age', '-d', '-i', locked!, wrapped!];
    expect(String(execFileSync('python3', command, { input: `${passphrase}\n` }))).toContain(hex);
  });
});

it("opens a passphrase with the age library's own scrypt, however its accents are encoded", async () => {
  const { archive, folder } = await encryptedLab(0, { passphrase: 'Mu\u0308ller' });
  const [, locked] = await saveWrappedKeys(archive, folder);
  const decrypter = new Decrypter();
  decrypter.addPassphrase('M\u00fcller');
  expect(await decrypter.decrypt(fs.readFileSync(locked!), 'text')).toMatch(/^AGE-SECRET-KEY-1/);
});

it('saves all wrapped keys or none, so that a full drive blocks no second try', async () => {
  const { archive, folder } = await encryptedLab(0, { passphrase: 'open sesame' });
  const wrapped = join(folder, 'wrapped');
  fullDriveAt(/\.age$/, 2);
  await expect(saveWrappedKeys(archive, wrapped)).rejects.toThrow('Cannot write');
  expect(fs.readdirSync(wrapped)).toEqual([]);
  expect(await saveWrappedKeys(archive, wrapped)).toHaveLength(2);
  await expect(saveWrappedKeys(archive, wrapped)).rejects.toThrow('exists');
  expect(fs.readdirSync(wrapped)).toHaveLength(2);
});

it('reads a passphrase file as people save it', () => {
  const path = join(scratchFolder(), 'passphrase');
  const read = (content: string | Buffer) => (
    fs.writeFileSync(path, content),
    readPassphrase(path)
  );
  const utf16 = Buffer.from('\ufeff pä ss \r\n', 'utf16le');
  for (const content of [' pä ss ', ' pä ss \n', '\ufeff pä ss \r\n\r\n', utf16]) {
    expect(read(content)).toBe(' pä ss ');
  }
  expect(read(utf16.swap16())).toBe(' pä ss ');
  expect(() => read('\n')).toThrow('empty');
  expect(() => read('one\ntwo\n')).toThrow('one line');
  expect(() => read(Buffer.of(0x70, 0xe4))).toThrow('not UTF-8');
});

describe('an encrypted copy', () => {
  it.each(['commits', 'grammar', 'gzip'])('of %s.cfa has every commit as it was', async (name) => {
    const [plain, folder] = [golden(`valid/${name}.cfa`), scratchFolder()];
    const { recipient, key } = await keyPair(folder);
    const copy = join(folder, 'copy.cfa');
    const { commits, frames } = await encrypt(plain, copy, { recipients: [recipient], threads: 1 });
    expect(frames).toBe((await list(plain)).frames);
    for (const { number: commit } of commits) {
      const { entries, encrypted } = await list(copy, { ...key, commit });
      expect([entries, encrypted]).toEqual([(await list(plain, { commit })).entries, true]);
    }
  });

  it('is not made of a damaged or encrypted archive, over its source, or without a key', async () => {
    const { source, archive, recipient, folder } = await confidentialLab(1);
    const [copy, options] = [join(folder, 'copy.cfa'), { recipients: [recipient], force: true }];
    await pack([source], archive);
    await expect(encrypt(archive, copy)).rejects.toThrow('needs a key');
    await expect(encrypt(archive, archive, options)).rejects.toThrow('leaves alone');
    await encrypt(archive, copy, options);
    await expect(encrypt(copy, `${copy}2`, options)).rejects.toThrow('encrypted already');
    flipByte(archive, 500_000);
    await expect(encrypt(archive, `${copy}2`, options)).rejects.toThrow('no copy was made');
    expect(fs.readdirSync(folder).filter((name) => name.includes('cfa2'))).toEqual([]);
  });
});
