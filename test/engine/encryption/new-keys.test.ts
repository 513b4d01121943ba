// Whatever key a user gave for a new archive must open it, and no other.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Keyring } from '../../../src/engine/archive/keys/keyring.js';
import {
  exportFiles,
  extract,
  finishJob,
  info,
  keys,
  pack,
  planExtract,
  planVerify,
  runShares,
  saveReport,
  verify,
} from '../../../src/engine/index.js';
import { confidentialLab, encryptedLab, keyPair } from '../../support/keys.js';
import { needs } from '../../support/platform.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const passphrase = 'open sesame';
const typing = (...answers: string[]) => new Keyring({}, { ask: () => answers.shift() ?? '' });

it('never encrypts with a slip that was typed to open the archive that it replaces', async () => {
  const { source, archive } = await encryptedLab(0, { passphrase });
  fs.writeFileSync(join(source, 'new'), 'new');
  const keyring = typing('open sesamy', passphrase, 'another', 'another');
  await pack([source], archive, { keyring, encrypt: true, resume: true, force: true });
  expect(await info(archive, { passphrase: 'another' })).toMatchObject({ files: 3 });
});

it('does not resume a finished encrypted job as a plain one', async () => {
  const { source, archive, key } = await encryptedLab();
  await expect(pack([source], archive, { resume: true, force: true })).rejects.toThrow('a key');
  expect(await info(archive, key)).toMatchObject({ encrypted: true });
});

it('encrypts for an identity that is given beside a passphrase', async () => {
  const { source, archive, key } = await confidentialLab();
  await pack([source], archive, { ...key, passphrase });
  expect((await keys(archive, key)).keys).toHaveLength(2);
});

it('refuses to resume a job, finished or not, with a key that would not open it', async () => {
  const { source, archive, folder, key, recipient } = await confidentialLab(3);
  const storage = watchedStorage((call) => {
    if (call === 'sync') throw systemError('EIO');
  });
  const first = { recipients: [recipient], mode: 'store' as const, threads: 1, storage };
  await expect(pack([source], archive, first)).rejects.toThrow('--resume');
  const resume = (more = {}) => pack([source], archive, { ...key, resume: true, ...more });
  await expect(resume({ passphrase })).rejects.toThrow('this passphrase is not among');
  await resume();
  await expect(resume({ passphrase })).rejects.toThrow('this passphrase is not among');
  const other = (await keyPair(folder, 'other')).recipient;
  await expect(resume({ recipients: [other] })).rejects.toThrow(`${other} is not among`);
  expect(await resume({ recipients: [recipient] })).toMatchObject({ encrypted: true });
});

it.each(['line\n', '\ufeffmark', 'left\x1b[D', 'M\ufffdller', 'u\0t\0f\0'])(
  'refuses the new passphrase %j, which could not be typed again',
  async (text) => {
    const { source, archive } = await confidentialLab();
    await expect(pack([source], archive, { passphrase: text })).rejects.toThrow('typed again');
  },
);

it('adds no passphrase twice, so that removing it is final', async () => {
  const { archive, key } = await encryptedLab(0, { passphrase });
  expect(await keys(archive, { ...key, addPassphrase: passphrase })).toMatchObject({
    keysAdded: 0,
  });
});

it('warns of a key file that would be deleted with the originals', async () => {
  const { source, archive, key } = await confidentialLab();
  expect((await pack([source], archive, key)).warnings).toEqual([]);
  const { warnings } = await pack([source], `${archive}2`, (await keyPair(source)).key);
  expect(warnings).toEqual([expect.stringContaining('key file would be deleted')]);
});

it('fails a comparison with the folder that holds the only key file', async () => {
  const { source, folder, file: ofAnother } = await confidentialLab();
  const { file, recipient, key } = await keyPair(source);
  const [archive, set, copy, jobFolder] = ['a.cfa', 'a.cfs', 'copy.txt', 'job'].map((name) =>
    join(folder, name),
  ) as [string, string, string, string];
  await pack([source], archive, { recipients: [recipient] });
  fs.copyFileSync(file, copy);
  const against = [source];
  const failed = { ok: false, differences: { keyInside: [source] } };
  const withKeys = (...identityFiles: string[]) => verify(archive, { against, identityFiles });
  expect(await withKeys(file, ofAnother)).toMatchObject(failed);
  expect(await withKeys(file, copy)).toMatchObject({ ok: true });

  await pack([source], set, { recipients: [recipient], partSize: 2 ** 26 });
  await planVerify(set, { ...key, against, jobFolder, jobKeyFile: join(folder, 'job.key') });
  await runShares(jobFolder);
  expect((await finishJob(jobFolder)).report).toMatchObject(failed);
});

it('saves a report for its owner alone, whoever may read the encrypted archive', async () => {
  needs('modes');
  const { archive, folder } = await encryptedLab();
  fs.chmodSync(archive, 0o644);
  saveReport(archive, join(folder, 'names.csv'), Buffer.from('names'));
  expect(fs.statSync(join(folder, 'names.csv')).mode & 0o777).toBe(0o600);
});

it('never restores an older key over the one that opens the archive', async () => {
  const { folder, source, archive, top } = await confidentialLab();
  await keyPair(source);
  const { recipient, file, key } = await keyPair(folder, 'new');
  await pack([source], archive, { recipients: [recipient] });
  const identityFiles = [join(source, 'key.txt')];
  fs.renameSync(file, join(source, 'key.txt'));
  const { failed } = await extract(archive, folder, { ...key, identityFiles, force: true });
  expect(failed).toMatchObject([{ path: `${top}/key.txt`, leftAlone: false }]);
  expect((await verify(archive, { identityFiles })).ok).toBe(true);
});

it('keeps the tasks of a job off the key file that only its plan was given', async () => {
  const { folder, source, top } = await confidentialLab();
  await keyPair(source);
  const { recipient, file } = await keyPair(folder, 'new');
  const [set, jobFolder] = [join(folder, 'a.cfs'), join(folder, 'job')];
  await pack([source], set, { recipients: [recipient], partSize: 2 ** 26 });
  const identityFiles = [join(source, 'key.txt')];
  fs.renameSync(file, join(source, 'key.txt'));
  const jobKeyFile = join(folder, 'job.key');
  await planExtract(set, folder, { identityFiles, force: true, jobFolder, jobKeyFile });
  await runShares(jobFolder);
  const { report } = await finishJob(jobFolder);
  expect(report).toMatchObject({ failed: [{ path: `${top}/key.txt` }] });
  expect((await verify(set, { identityFiles })).ok).toBe(true);
});

it("fails a job's comparison where a followed link leads to the key's folder", async () => {
  needs('links');
  const { folder, source } = await confidentialLab();
  const { key } = await keyPair(source);
  const [study, set, jobFolder] = ['linking', 'a.cfs', 'job'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  fs.mkdirSync(study);
  fs.symlinkSync(source, join(study, 'raw'));
  await pack([study], set, { ...key, followLinks: true, partSize: 2 ** 26 });
  await planVerify(set, {
    ...key,
    against: [study],
    jobFolder,
    jobKeyFile: join(folder, 'job.key'),
  });
  await runShares(jobFolder);
  expect((await finishJob(jobFolder)).report).toMatchObject({
    ok: false,
    differences: { keyInside: [fs.realpathSync(source)] },
  });
});

it('lets no output replace a key file that was given', async () => {
  const { folder, source, archive } = await confidentialLab();
  await pack([source], archive);
  const file = join(folder, 'secret.cfa');
  fs.writeFileSync(file, passphrase);
  const given = { passphraseFile: file, force: true };
  for (const write of [
    async () => saveReport(archive, file, Buffer.from('names'), given),
    () => exportFiles(archive, file, given),
    () => exportFiles(archive, file, { newPassphraseFile: file, force: true }),
    () => pack([source], file, given),
  ])
    await expect(write()).rejects.toThrow('is a key file');
  expect(fs.readFileSync(file, 'utf8')).toBe(passphrase);
});
