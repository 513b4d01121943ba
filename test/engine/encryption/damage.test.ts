import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { rootFrame } from '../../../src/engine/archive/catalog/format.js';
import { HEADER_BYTES, encodeIdentity } from '../../../src/engine/archive/header.js';
import { openArchive } from '../../../src/engine/archive/open-archive.js';
import { FrameKind, seal, unsealed } from '../../../src/engine/frames/frame.js';
import type { FramePlace } from '../../../src/engine/frames/frame.js';
import { add, list, repair, verify, type OpenOptions } from '../../../src/engine/index.js';
import { flipByte, noise, overwrite, writeTree } from '../../support/files.js';
import { cut, deleted, inserted, promisedHarms, together, zeroed } from '../../support/harm.js';
import { encryptedLab } from '../../support/keys.js';
import { ONE_THREAD, harmedCopy, protectedArchive } from '../../support/protected.js';

const STORED = { ...ONE_THREAD, storedOnly: true };

function lastCommit(path: string, key: OpenOptions) {
  const open = openArchive(path, key);
  open.close();
  const { commit } = open.last;
  const placesOf = (wanted: FrameKind) => commit.places().filter(({ kind }) => kind === wanted);
  return { commit, placesOf };
}

/** Puts a frame of some file at an offset, with the digest that is right there. */
function transplant(from: Buffer, { offset, length }: FramePlace, path: string, to = offset) {
  overwrite(path, to, seal(unsealed(Buffer.from(from.subarray(offset, offset + length))), to));
}

describe('without a key', () => {
  it('damage is found, and mended to the very bytes', async () => {
    const { archive, key, report } = await encryptedLab(3);
    const whole = fs.readFileSync(archive);
    expect(await verify(archive, STORED)).toMatchObject({
      ...{ ok: true, storedOnly: true, encrypted: true, files: 0, entries: [] },
      digest: report.digest,
    });
    const { placesOf } = lastCommit(archive, key);
    const keyCopies = [...placesOf(FrameKind.root), ...placesOf(FrameKind.journal)];
    const harms = {
      ...promisedHarms(whole.length),
      'the start zeroed': zeroed(0, 4096),
      'bytes lost and gained': together(deleted(2e6, 99), inserted(5000, noise(7))),
      'every copy of the keys': together(...keyCopies.map((one) => zeroed(one.offset, one.length))),
    };
    for (const [name, harm] of Object.entries(harms)) {
      const { damaged, mended } = harmedCopy(archive, harm);
      const isMendable = await verify(damaged, STORED).then(
        ({ ok, protection }) => !ok && protection.mendable,
        (error: Error) => error.message.includes('All of the damage can be mended'),
      );
      expect(isMendable, name).toBe(true);
      expect(await repair(damaged, mended, ONE_THREAD), name).toMatchObject({ ok: true });
      expect(fs.readFileSync(mended).equals(whole), name).toBe(true);
    }
  });

  it('every part of a plain archive is checked too', async () => {
    const { archive, length } = await protectedArchive(100_000);
    expect(await verify(archive, STORED)).toMatchObject({ ok: true, files: 2, entries: [] });
    for (const offset of [20, 100, 200, length >> 1, length - 1]) {
      flipByte(archive, offset);
      expect((await verify(archive, STORED)).ok, String(offset)).toBe(false);
      flipByte(archive, offset);
    }
  });
});

it('opens from any one copy of the wrapped keys', async () => {
  const { archive, key } = await encryptedLab(6, { parity: 0 });
  const { commit, placesOf } = lastCommit(archive, key);
  const [first, second] = commit.copies;
  const tail = fs.statSync(archive).size - first;
  const [, journal] = placesOf(FrameKind.journal);
  for (const [harm, leastWhole] of [
    [together(zeroed(0, 4096), zeroed(first, 100)), 5],
    [together(zeroed(0, 4096), zeroed(second, 100)), 5],
    [cut(tail), 4],
    [together(cut(tail), zeroed(0, journal!.offset)), 3],
  ] as const) {
    const { ok, entries } = await verify(harmedCopy(archive, harm).damaged, key);
    const whole = entries.filter(({ path, check }) => /noise/.test(path) && check === 'identical');
    expect(ok).toBe(false);
    expect(whole.length).toBeGreaterThanOrEqual(leastWhole);
  }
});

describe('a frame with a right digest is refused', () => {
  const readStart = (archive: string, key: OpenOptions, path: string) => () => {
    const open = openArchive(archive, key);
    try {
      return open.probe(path).read(0, 10);
    } finally {
      open.close();
    }
  };

  it("in another frame's place, even by a range read", async () => {
    const { archive, key, top } = await encryptedLab(3);
    const frames = lastCommit(archive, key).placesOf(FrameKind.data);
    const [a, b] = frames.filter(({ length }) => length > 1e6) as [FramePlace, FramePlace];
    const bytes = fs.readFileSync(archive);
    expect(a.length).toBe(b.length);
    transplant(bytes, a, archive, b.offset);
    transplant(bytes, b, archive, a.offset);
    expect(readStart(archive, key, `${top}/noise-0`)).toThrow('not the one that was written');
    expect((await verify(archive, key)).damagedFiles).toHaveLength(2);
  });

  it('if it is from a copy that was added to, at the same place', async () => {
    const { archive, key, folder } = await encryptedLab();
    const copy = `${archive}.copy`;
    fs.copyFileSync(archive, copy);
    for (const [seed, path] of [archive, copy].entries()) {
      await add(path, [writeTree(join(folder, 'more'), { a: noise(999, seed) })], key);
    }
    const [own, other] = [archive, copy].map((one) =>
      lastCommit(one, key).placesOf(FrameKind.data),
    );
    transplant(fs.readFileSync(copy), other![0]!, archive, own![0]!.offset);
    expect(readStart(archive, key, 'more/a')).toThrow('not the one that was written');
  });

  it('if it is a plain root, or a root whose outline was changed', async () => {
    const { archive, key } = await encryptedLab();
    const { commit, placesOf } = lastCommit(archive, key);
    const whole = fs.readFileSync(archive);
    const plain = rootFrame({ ...commit.root, header: [2, []] });
    for (const at of commit.copies) overwrite(archive, at, seal(plain, at));
    overwrite(archive, 0, encodeIdentity(2));
    await expect(list(archive, key)).rejects.toThrow();

    for (const place of placesOf(FrameKind.root)) whole[place.offset + 20]! ^= 1;
    fs.writeFileSync(archive, whole);
    for (const place of placesOf(FrameKind.root)) transplant(whole, place, archive);
    await expect(list(archive, key)).rejects.toMatchObject({ kind: 'damage' });
  });

  it("if it is another archive's earlier commit", async () => {
    const [own, other] = [await encryptedLab(), await encryptedLab()];
    await add(own.archive, [writeTree(join(own.folder, 'more'), { a: 'a' })], own.key);
    overwrite(
      own.archive,
      HEADER_BYTES,
      fs.readFileSync(other.archive).subarray(HEADER_BYTES, 3000),
    );
    await expect(list(own.archive, { ...own.key, commit: 1 })).rejects.toMatchObject({
      kind: 'damage',
    });
  });
});
