import * as fs from 'node:fs';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { expect } from 'vitest';
import { withArchive } from '../../src/engine/archive/open-archive.js';
import { zstdExpand } from '../../src/engine/codecs/zstd/encoder.js';
import { FrameKind, contentOf } from '../../src/engine/frames/frame.js';
import { list, reindex, verify, type KeyOptions } from '../../src/engine/index.js';
import { scratchFolder } from './files.js';
import { partsIn } from './sets.js';

const PACKED: FrameKind[] = [FrameKind.root, FrameKind.page, FrameKind.journal];

export const QUICK = { mode: 'store', threads: 1 } as const;

/** It verifies, no part is over its size, and its parts say all that its index does. */
export async function expectSoundSet(set: string, key: KeyOptions = {}) {
  const report = await verify(set, { ...key, threads: 1 });
  expect([report.damage, report.damagedFiles]).toEqual([[], []]);
  expect(fs.readdirSync(set)).toEqual([
    ...report.set!.parts.map(({ name }) => name).sort(),
    'index.cfi',
  ]);
  for (const name of partsIn(set))
    expect(fs.statSync(join(set, name)).size).toBeLessThanOrEqual(report.set!.partSize);
  const copy = scratchFolder();
  for (const name of partsIn(set)) fs.copyFileSync(join(set, name), join(copy, name));
  const rebuilt = await reindex(copy, key);
  expect((await list(copy, key)).entries).toEqual((await list(set, key)).entries);
  if (!report.encrypted) expect(rebuilt.digest).toBe(report.digest);
}

/** All that the roots, journals, pages and data frames of a set's files hold, as text. Of an encrypted one, its catalogs and data. */
export async function textOfSet(set: string, key: KeyOptions = {}) {
  const texts: string[] = [];
  for (const name of fs.readdirSync(set)) {
    await withArchive(join(set, name), key, (archive) => {
      for (const commit of archive.readableCommits()) {
        const { catalog } = archive.at(commit.number);
        const { omitted, sources } = catalog;
        const listed = [commit.root, omitted, sources, [...catalog.entries()]];
        texts.push(serialize(listed).toString('latin1'));
        for (const { kind, offset } of archive.encryption ? [] : commit.places()) {
          const content = contentOf(archive.stored.frame(offset, kind));
          if (PACKED.includes(kind))
            texts.push(Buffer.from(zstdExpand(content, 2 ** 25)).toString('latin1'));
        }
        for (const [number] of commit.dataFrames())
          texts.push(Buffer.from(archive.frames.decode(number)).toString('latin1'));
      }
    });
  }
  return texts.join('\n');
}
