import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pack } from '../../src/engine/index.js';
import { noise, writeTree } from '../support/files.js';
import { zeroed } from '../support/harm.js';
import { PATIENT, keyPair } from '../support/keys.js';
import { fullDriveAt } from '../support/storage.js';
import { planOf, session } from './session.js';
import { ON_WINDOWS } from '../support/platform.js';

const FILES = { [`${PATIENT}.bin`]: noise(9000), other: 'other' };
const passphrase = 'five words make a passphrase';

/** A session that has saved a recovery key. */
async function withRecoveryKey(files: Parameters<typeof session>[0] = FILES) {
  const it = session(files);
  const keyFile = join(it.folder, 'recovery.txt');
  const { recipient } = await it.ask('saveRecoveryKey', { output: keyFile, sources: [it.lab] });
  const unlock = (path = it.archive, of: 'archive' | 'job' = 'archive') =>
    it.ask('unlock', { path, of, secret: { keyFile } });
  return { ...it, keyFile, recipient, unlock };
}

test('a recovery key is private, replaces nothing, and is not saved among the sources', async () => {
  const { ask, keyFile, lab } = await withRecoveryKey();
  const before = readFileSync(keyFile, 'utf8');
  if (!ON_WINDOWS) expect(statSync(keyFile).mode & 0o777).toBe(0o600);
  await expect(ask('saveRecoveryKey', { output: keyFile, sources: [] })).rejects.toThrow('exists');
  const inside = { output: join(lab, 'key.txt'), sources: [lab] };
  await expect(ask('saveRecoveryKey', inside)).rejects.toThrow('deleted with them');
  expect(readFileSync(keyFile, 'utf8')).toBe(before);
});

test('a full drive leaves no recovery key that is empty', async () => {
  const { ask, folder } = session(FILES);
  const output = join(folder, 'recovery.txt');
  fullDriveAt(/recovery/);
  await expect(ask('saveRecoveryKey', { output, sources: [] })).rejects.toThrow('Cannot write');
  expect(existsSync(output)).toBe(false);
});

test('the records of an encrypted archive name nothing, and count again once it is unlocked', async () => {
  const it = await withRecoveryKey();
  const { ask, archive, lab, folder, recipient } = it;
  const choices = { output: archive, parity: 0, force: false, resume: false } as const;
  await ask('pack', { ...planOf(lab), ...choices, keys: { passphrase, recipient } });
  await it.add(writeTree(join(folder, `more-${PATIENT}`), { a: 'a' }));
  await it.erase('other');

  it.restart();
  await expect(it.summary()).rejects.toThrow('is encrypted');
  const wrong = { path: archive, of: 'archive', secret: { passphrase: 'a guess' } } as const;
  await expect(ask('unlock', wrong)).rejects.toThrow('does not open it');
  await ask('unlock', { ...wrong, secret: { passphrase } });
  expect(await it.summary()).toMatchObject({ encrypted: true, checks: { identical: 2 } });

  await it.rotAfterCheck(zeroed(statSync(archive).size >> 1, 9));
  await ask('verify', await it.view());
  expect(it.recorded()).not.toMatch(new RegExp(`${PATIENT}|lab|damaged|sources`));

  // What is unlocked does not make the next archive an encrypted one.
  rmSync(archive);
  await it.pack();
  expect(await it.summary()).toMatchObject({ encrypted: false });
});

test('an encrypted copy takes over the records, and its keys can be changed', async () => {
  const { ask, folder, recipient, recorded, restart, unlock, ...it } = await withRecoveryKey();
  const archive = join(folder, 'copy.cfa');
  await ask('encrypt', { ...(await it.pack()), output: archive, keys: { passphrase, recipient } });
  expect(recorded()).not.toContain(it.lab);
  const view = async () => {
    const { commit, digest, checks } = await ask('open', { archive });
    expect(checks.identical).toBe(2);
    return { archive, commit, digest };
  };

  const other = (await keyPair(folder)).recipient;
  await ask('changeKeys', { ...(await view()), addRecipients: [other], remove: [] });
  const remove = (await ask('keys', await view())).map(({ name }) => name).slice(0, -1);
  await ask('changeKeys', { ...(await view()), addRecipients: [], remove });
  expect(await ask('keys', await view())).toMatchObject([{ name: other }]);
  restart();
  await expect(unlock(archive)).rejects.toThrow('does not open it');
});

test('an encrypted job is shown and resumed only with its key', async () => {
  const large = { a: noise(15e5), b: noise(15e5, 1) };
  const { ask, lab, archive, recipient, unlock, summary } = await withRecoveryKey(large);
  const stop = new AbortController();
  await expect(
    pack([lab], archive, {
      recipients: [recipient],
      signal: stop.signal,
      onProgress: ({ stage }) => stage === 'protecting' && stop.abort(),
    }),
  ).rejects.toThrow('Cancelled');
  const path = `${archive}.partial`;
  expect(await ask('unfinished', { paths: [path] })).toMatchObject([{ locked: true, sources: [] }]);
  await unlock(path, 'job');
  const [job] = await ask('unfinished', { paths: [path] });
  expect(job).toMatchObject({ sources: [lab] });
  await ask('pack', { resume: true, path, fingerprint: job!.fingerprint });
  expect(await summary()).toMatchObject({ encrypted: true, files: 2 });
});
