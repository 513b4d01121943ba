import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { auditArchive } from '../../../src/engine/archive/audit.js';
import {
  ColdframeError,
  add,
  extract,
  framesOf,
  pack,
  verify,
  withArchive,
} from '../../../src/engine/index.js';
import {
  flipByte,
  noise,
  overwrite,
  scratchFolder,
  snapshot,
  writeTree,
} from '../../support/files.js';

const FIRST = { 'a.txt': 'some text '.repeat(50), 'b.bin': noise(200) };
const SECOND = { 'c.txt': 'more text '.repeat(20) };

async function twoCommits() {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'study'), FIRST);
  const archive = join(folder, 'a.cfa');
  const first = await pack([source], archive);
  await add(archive, [writeTree(source, SECOND)]);
  return { archive, firstLength: first.archiveBytes, bytes: fs.readFileSync(archive) };
}

/** Whether the reader finds fault. Whatever it does hand out must be right. */
async function findsFault(path: string) {
  const expected: Record<string, string | Buffer> = { ...FIRST, ...SECOND };
  try {
    return await withArchive(path, {}, async (archive) => {
      const audited = await auditArchive(archive, () => undefined);
      for (const { path, content } of archive.catalog.entries()) {
        if (!content) continue;
        const bytes = archive.source(content.extents).read(0, content.size);
        expect(Buffer.from(expected[path.slice('study/'.length)]!).equals(bytes)).toBe(true);
      }
      return audited.length + archive.damage.length > 0 ? 'damage' : undefined;
    });
  } catch (error) {
    if (error instanceof ColdframeError) return error.kind;
    throw error;
  }
}

describe('damage', () => {
  it('is found in every single byte', async () => {
    const { archive, bytes } = await twoCommits();
    expect(await findsFault(archive)).toBeUndefined();
    for (let offset = 0; offset < bytes.length; offset++) {
      overwrite(archive, offset, Buffer.of(bytes[offset]! ^ (1 << (offset % 8))));
      expect(await findsFault(archive), `byte ${offset}`).toBe('damage');
      overwrite(archive, offset, bytes.subarray(offset, offset + 1));
    }
  });

  it('is found in a copy cut short at any length', async () => {
    const { archive, bytes } = await twoCommits();
    for (let length = bytes.length - 1; length >= 8; length--) {
      fs.truncateSync(archive, length);
      expect(await findsFault(archive), `length ${length}`).toBe('damage');
    }
  });

  it('is found in 2,000 seeded corruptions, with no wrong byte handed out', async () => {
    const { archive, bytes } = await twoCommits();
    const place = fc.nat(bytes.length - 1);
    const span = fc.integer({ min: 1, max: 600 });
    const corruption = fc.oneof(
      fc
        .tuple(place, span)
        .map(([at, length]) => Buffer.from(bytes).fill(0, at, Math.min(bytes.length, at + length))),
      fc
        .tuple(place, span)
        .map(([at, length]) =>
          Buffer.concat([bytes.subarray(0, at), noise(length, at), bytes.subarray(at + length)]),
        ),
      fc
        .tuple(place, span)
        .map(([at, length]) => Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + length)])),
      fc
        .tuple(place, place, span)
        .map(([at, from, length]) =>
          Buffer.concat([
            bytes.subarray(0, at),
            bytes.subarray(from, from + length),
            bytes.subarray(at),
          ]),
        ),
    );
    await fc.assert(
      fc.asyncProperty(corruption, async (corrupt) => {
        fc.pre(!corrupt.subarray(0, bytes.length).equals(bytes));
        fs.writeFileSync(archive, corrupt);
        expect(await findsFault(archive)).toBeDefined();
      }),
      { numRuns: 2000 },
    );
  });

  it("fails verify in a copy cut at the earlier commit's exact end", async () => {
    const { archive, firstLength } = await twoCommits();
    fs.truncateSync(archive, firstLength);
    const report = await verify(archive);
    expect(report.ok).toBe(false);
    expect(report.damage.map(({ what }) => what).join()).toMatch(/cut short.*commit 2 is lost/);
  });

  it('costs only the files that it touches', async () => {
    const folder = scratchFolder();
    const source = writeTree(join(folder, 'study'), {
      a: noise(300_000, 1),
      b: noise(300_000, 2),
      c: 'c',
    });
    const archive = join(folder, 'a.cfa');
    await pack([source], archive);
    flipByte(archive, (await framesOf(archive, 'study/b'))[0]!.offset + 1000);
    // The header and the first catalog go too.
    overwrite(archive, 0, Buffer.alloc(200));

    expect((await verify(archive)).damagedFiles).toEqual(['study/b']);
    const { failed } = await extract(archive, join(folder, 'out'));
    expect(failed).toMatchObject([{ path: 'study/b', damaged: true }]);
    fs.rmSync(join(source, 'b'));
    expect(snapshot(join(folder, 'out/study'), { attributes: false })).toEqual(
      snapshot(source, { attributes: false }),
    );
  });
});
