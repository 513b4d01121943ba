import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openArchive } from '../../src/engine/archive/open-archive.js';
import { seal, unsealed } from '../../src/engine/frames/frame.js';
import { add, extract, pack } from '../../src/engine/index.js';
import { PASSPHRASE } from '../golden/encrypted.js';
import { flipByte, overwrite, scratchFolder, snapshot, writeTree } from '../support/files.js';
import { cut, inserted, together, zeroed } from '../support/harm.js';
import { encryptedLab, keyPair } from '../support/keys.js';
import { harmedCopy } from '../support/protected.js';
import { golden, received } from './decoders.js';

it('restores the golden encrypted archive as the engine does, with a passphrase that was added', async () => {
  const folder = writeTree(scratchFolder(), { passphrase: `\ufeff${PASSPHRASE}\r\n` });
  const [archive, passphraseFile] = [golden('encrypted.cfa'), join(folder, 'passphrase')];
  const { status, target } = await received(archive, '--passphrase-file', passphraseFile);
  expect(status).toBe(0);
  expect(fs.readFileSync(join(target, 'lab/note'), 'utf8')).toBe('second');
  await extract(archive, folder, { passphraseFile });
  expect(snapshot(join(folder, 'lab'))).toEqual(snapshot(join(target, 'lab')));
});

it('reads each commit with an identity, and says when a key is missing, wrong or needless', async () => {
  const { archive, folder, source, top, file, key } = await encryptedLab(3);
  await add(archive, [writeTree(join(folder, 'more'), { a: 'a' })], key);
  const { target } = await received(archive, '--identity', file, '--commit', '1');
  expect(fs.readdirSync(target)).toEqual([top]);
  expect(snapshot(join(target, top))).toEqual(snapshot(source));
  expect(await received(archive, '--identity', file)).toMatchObject({ status: 0, problems: '' });

  await pack([source], join(folder, 'plain.cfa'));
  const other = (await keyPair(folder, 'other')).file;
  for (const [args, message] of [
    [[archive], /it is encrypted: give/],
    [[archive, '--identity', other], /this key does not open it$/],
    [[join(folder, 'plain.cfa'), '--identity', file], /it is not encrypted$/],
  ] satisfies [[string, ...string[]], RegExp][]) {
    const { status, problems } = await received(args[0], ...args.slice(1));
    expect([status, problems]).toEqual([1, expect.stringMatching(message)]);
    expect(problems).not.toMatch(/damage/i);
  }
});

it('restores what the engine does of a damaged copy', async () => {
  const { archive, file, key, top } = await encryptedLab(5, { parity: 0 });
  const lost = zeroed(0, 4096);
  for (const harm of [lost, cut(2e6), inserted(2e6, Buffer.alloc(9)), together(lost, cut(2e6))]) {
    const { damaged } = harmedCopy(archive, harm);
    const { status, target } = await received(damaged, '--identity', file);
    const own = join(scratchFolder(), 'out');
    await extract(damaged, own, key);
    const [ours, theirs] = [target, own].map((root) => snapshot(root, { attributes: false }));
    expect([status, ours]).toEqual([1, theirs]);
    expect(ours).toHaveProperty([`/${top}/noise-2`]);
  }
});

it('does not blame the key where every copy of the wrapped keys is damaged', async () => {
  const { archive, file, key } = await encryptedLab(0, { parity: 0 });
  const open = openArchive(archive, key);
  open.close();
  for (const root of open.last.commit.copies)
    flipByte(archive, fs.readFileSync(archive).indexOf('X25519 ', root) + 9);
  expect((await received(archive, '--identity', file)).problems).toContain('damaged');
});

it("refuses a frame in another's place", async () => {
  const { archive, file, key } = await encryptedLab(3);
  const open = openArchive(archive, key);
  open.close();
  const [a, b] = open.last.commit.places().filter(({ length }) => length > 1e6);
  const moved = fs.readFileSync(archive).subarray(a!.offset, a!.offset + a!.length);
  overwrite(archive, b!.offset, seal(unsealed(moved), b!.offset));
  const { problems } = await received(archive, '--identity', file);
  expect(problems).toContain(`the frame at byte ${b!.offset} is damaged`);
});
