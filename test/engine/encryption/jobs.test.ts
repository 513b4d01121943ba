import * as fs from 'node:fs';
import { join } from 'node:path';
import { inspect as shown } from 'node:util';
import { describe, expect, it } from 'vitest';
import { ArchiveFile } from '../../../src/engine/archive/archive-file.js';
import { Keyring } from '../../../src/engine/archive/keys/keyring.js';
import { walkFrames } from '../../../src/engine/archive/salvage/walk-frames.js';
import { zstdExpand } from '../../../src/engine/codecs/zstd/encoder.js';
import { clearPartOf } from '../../../src/engine/frames/cipher.js';
import { FrameKind } from '../../../src/engine/frames/frame.js';
import * as engine from '../../../src/engine/index.js';
import { openStore } from '../../../src/engine/store/store.js';
import { noise, reproducible, snapshot, writeTree } from '../../support/files.js';
import { PATIENT, confidentialLab, encryptedLab, keyPair } from '../../support/keys.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const { add, extract, info, list, openArchive, pack, protect, remove, verify } = engine;
const UNENCRYPTED: number[] = [FrameKind.commit, FrameKind.parity];

/** Each encrypted frame's salt, and all that the file shows without a key. */
function outside(path: string) {
  const { drive, store } = new ArchiveFile(openStore(path));
  const frames = [...walkFrames(drive)]
    .filter(({ kind, followed }) => followed && !UNENCRYPTED.includes(kind))
    .map(({ at, length }) => drive.read(at, length));
  store.close();
  const parts = frames.map((frame) => ({ frame, ...clearPartOf(frame) }));
  return {
    salts: parts.map(({ frame, pins, outline }) =>
      frame.subarray(17 + pins.length + outline.length).toString('hex', 0, 16),
    ),
    visible: Buffer.concat([
      fs.readFileSync(path),
      ...parts.flatMap(({ outline }) => (outline.length > 0 ? zstdExpand(outline, 1e6) : [])),
    ]),
  };
}

function expectHidden(path: string, hashes: (string | null)[] = []) {
  const { visible } = outside(path);
  const secrets = hashes.flatMap((hash) => (hash ? Buffer.from(hash, 'hex') : []));
  for (const secret of [PATIENT, 'noise-', noise(64), ...secrets]) {
    expect(visible.includes(secret), String(secret)).toBe(false);
  }
}

describe('an encrypted archive', () => {
  it('hides names, hashes and content, and gives them back on any number of threads', async () => {
    const { archive, source, folder, top, key, report } = await encryptedLab(5, {
      threads: 2,
      exclude: [`${PATIENT}.tmp`],
    });
    expect(report.encrypted).toBe(true);
    expectHidden(
      archive,
      report.entries.map(({ sha256 }) => sha256),
    );
    await extract(archive, join(folder, 'out'), { ...key, threads: 2 });
    expect(snapshot(join(folder, 'out', top))).toEqual(snapshot(source));
    const open = openArchive(archive, key);
    const range = open.probe(`${top}/noise-3`).read(70_000, 99);
    expect(Buffer.from(range)).toEqual(noise(70_099, 3).subarray(70_000));
    open.close();
  });

  it('holds every kind of data', async () => {
    const { folder, archive, recipient, key } = await confidentialLab();
    await engine.writeSampleLab(join(folder, 'lab'));
    await pack([join(folder, 'lab')], archive, { recipients: [recipient] });
    expect(await verify(archive, { ...key, against: [join(folder, 'lab')] })).toMatchObject({
      ok: true,
    });
  });

  it('says that a key is missing or wrong, and never that it is damage', async () => {
    const { archive, folder } = await encryptedLab();
    const { key } = await keyPair(folder, 'other');
    for (const [options, message] of [
      [{}, 'is encrypted. It has no passphrase'],
      [key, 'this identity does not open it'],
      [{ passphrase: 'a guess' }, 'this passphrase does not open it'],
    ] as const) {
      for (const run of [verify, list, (path: string, keys: object) => add(path, [folder], keys)]) {
        await expect(run(archive, options)).rejects.toMatchObject({
          kind: 'failed',
          message: expect.stringContaining(message),
        });
      }
    }
  });

  it('stays encrypted through add, protect and remove, and keeps its commits', async () => {
    const { archive, folder, top, key } = await encryptedLab(1);
    await add(archive, [writeTree(join(folder, 'more'), { [PATIENT]: PATIENT })], key);
    await protect(archive, 10, key);
    expectHidden(archive);
    await remove(archive, [`${top}/noise-0`], key);
    expectHidden(archive);
    expect(await verify(archive, key)).toMatchObject({ ok: true, encrypted: true, files: 3 });
    expect(await info(archive, { ...key, commit: 1 })).toMatchObject({ files: 2 });
  });

  it('uses no salt twice, in copies that are each added to or under SOURCE_DATE_EPOCH', async () => {
    reproducible();
    const { archive, folder, key } = await encryptedLab();
    const more = writeTree(join(folder, 'more'), { a: 'a' });
    const before = outside(archive).salts;
    fs.copyFileSync(archive, `${archive}.copy`);
    const added = [];
    for (const path of [archive, `${archive}.copy`]) {
      await add(path, [more], key);
      added.push(outside(path).salts.filter((salt) => !before.includes(salt)));
    }
    expect(added[0]!.length).toBeGreaterThan(2);
    expect(added[0]!.filter((salt) => added[1]!.includes(salt))).toEqual([]);
  });

  it('takes back the frames of a long file that changes while it is read', async () => {
    const { archive, source, recipient, key } = await confidentialLab(2);
    const long = join(source, 'z-long');
    fs.writeFileSync(long, noise(42e6, 9));
    let writes = 0;
    const storage = watchedStorage((call) => {
      if (call === 'write' && ++writes === 12) fs.appendFileSync(long, 'more');
    });
    const options = { recipients: [recipient], mode: 'store', parity: 0, threads: 1 } as const;
    await pack([source], archive, { ...options, recipients: [recipient], storage });
    expect(await verify(archive, { ...key, against: [source] })).toMatchObject({ ok: true });
  });
});

it('refuses a plain archive once a key is given, and adds nothing to it', async () => {
  const { source, archive, key, recipient } = await confidentialLab();
  await pack([source], archive);
  await expect(list(archive, key)).rejects.toThrow('is not encrypted');
  await expect(engine.repair(archive, `${archive}2`, key)).rejects.toThrow(`${archive} is not`);
  await expect(add(archive, [source], key)).rejects.toThrow('is not encrypted');
  await expect(add(archive, [source], { recipients: [recipient] })).rejects.toThrow('is not');
  await expect(pack([source], archive, { resume: true, recipients: [recipient] })).rejects.toThrow(
    'it is not encrypted',
  );
});

it('shows no secret of a keyring in a log', () => {
  const keyring = new Keyring({ passphrase: 'open sesame' });
  expect(JSON.stringify(keyring) + shown(keyring, { showHidden: true })).not.toContain('sesame');
});

describe('an interrupted job', () => {
  const storage = watchedStorage((call) => {
    if (call === 'sync') throw systemError('EIO');
  });
  async function interrupted(encrypted = true) {
    const lab = await confidentialLab(3);
    const recipients = encrypted ? [lab.recipient] : undefined;
    await expect(
      pack([lab.source], lab.archive, { recipients, mode: 'store', threads: 1, storage }),
    ).rejects.toThrow('--resume');
    return { ...lab, partial: `${lab.archive}.partial` };
  }

  it('hides its sources, and is resumed with a key and fresh salts', async () => {
    const { source, archive, partial, key } = await interrupted();
    expectHidden(partial);
    const { salts } = outside(partial);
    expect(engine.unfinishedJob(archive)).toMatchObject({ locked: true, sources: [] });
    expect(engine.unfinishedJob(archive, key)).toMatchObject({ sources: [source] });
    const { entries } = await pack([source], archive, { ...key, resume: true });
    expect(entries.some(({ reason }) => reason?.includes('interrupted'))).toBe(true);
    expect(outside(archive).salts.filter((salt) => salts.includes(salt))).toEqual([]);
    expect(await verify(archive, key)).toMatchObject({ ok: true, encrypted: true });
  });

  it('is neither discarded nor finished as a plain one without a key', async () => {
    const { source, archive, recipient, folder, key } = await interrupted();
    const recipients = [recipient];
    const run = (options: engine.PackOptions) => pack([source], archive, options);
    await expect(run({})).rejects.toThrow('encrypted work');
    await expect(run({ resume: true, force: true })).rejects.toThrow('is encrypted');
    await expect(run({ resume: true, recipients })).rejects.toThrow('encrypted work');
    const other = [(await keyPair(folder, 'other')).recipient];
    await expect(run({ ...key, resume: true, recipients: other })).rejects.toThrow('recipients');
    const forced = await run({ resume: true, force: true, recipients });
    expect(forced).toMatchObject({ encrypted: true, warnings: [expect.stringMatching('discard')] });
  });

  it('that was plain leaves nothing in an encrypted archive', async () => {
    const { source, archive, recipient } = await interrupted(false);
    const options = { resume: true, recipients: [recipient] };
    await expect(pack([source], archive, options)).rejects.toThrow('its encrypt option');
    await pack([source], archive, { ...options, force: true });
    expectHidden(archive);
  });

  it('that adds is resumed too', async () => {
    const { archive, folder, key } = await encryptedLab();
    const more = writeTree(join(folder, PATIENT), { a: noise(1.2e6), b: noise(1.2e6, 1) });
    await expect(add(archive, [more], { ...key, mode: 'store', storage })).rejects.toThrow(
      'resume',
    );
    expectHidden(archive);
    const { entries } = await add(archive, [more], { ...key, resume: true });
    expect(entries.some(({ reason }) => reason?.includes('interrupted'))).toBe(true);
  });
});
