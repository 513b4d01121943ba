import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fromRow } from '../../../src/engine/archive/catalog/entry-row.js';
import { parsePage, parseRoot } from '../../../src/engine/archive/catalog/format.js';
import { Commit } from '../../../src/engine/archive/commit.js';
import { openArchive } from '../../../src/engine/archive/open-archive.js';
import { decodeNode } from '../../../src/engine/codecs/decode.js';
import { zstdCompress, zstdExpand } from '../../../src/engine/codecs/zstd/encoder.js';
import { parseDataFrame } from '../../../src/engine/frames/data-frame.js';
import { FrameKind, buildFrame, contentOf } from '../../../src/engine/frames/frame.js';
import { ColdframeError, pack } from '../../../src/engine/index.js';
import { scratchFolder, writeTree } from '../../support/files.js';

/** Changes that a digest would have caught are made behind it, to reach the parsers. */
const PARSERS = [
  {
    name: 'data frame',
    kind: FrameKind.data,
    parse: (frame: Uint8Array) => decodeNode(parseDataFrame(frame).root),
  },
  {
    name: 'root',
    kind: FrameKind.root,
    parse: (frame: Uint8Array) => new Commit(parseRoot(frame), frame.length).places(),
  },
  {
    name: 'page',
    kind: FrameKind.page,
    parse: (frame: Uint8Array) => parsePage(frame).map(fromRow),
  },
];

describe.each(PARSERS)('a mutated $name', ({ kind, parse }) => {
  it('is read or refused, and never breaks the reader', async () => {
    const folder = scratchFolder();
    const path = join(folder, 'a.cfa');
    await pack([writeTree(join(folder, 'study'), { a: 'text '.repeat(99), 'b/c': 'c' })], path);
    const archive = openArchive(path);
    const { offset, length } = archive.last.commit.places().find((place) => place.kind === kind)!;
    archive.close();
    const stored = contentOf(readFileSync(path).subarray(offset, offset + length));
    const plain = kind === FrameKind.data ? stored : zstdExpand(stored, 1e6);

    const edit = fc.tuple(fc.nat(plain.length - 1), fc.nat(2), fc.uint8Array({ maxLength: 5 }));
    const outcomes = fc
      .sample(fc.array(edit, { minLength: 1, maxLength: 3 }), 1000)
      .map((edits) => {
        const bytes = edits.reduce(
          (so, [at, cut, put]) => Buffer.concat([so.subarray(0, at), put, so.subarray(at + cut)]),
          plain,
        );
        try {
          parse(buildFrame(kind, [kind === FrameKind.data ? bytes : zstdCompress(bytes)]).bytes);
          return 'read';
        } catch (error) {
          return error instanceof ColdframeError ? 'refused' : String(error);
        }
      });
    expect(new Set(outcomes)).toEqual(new Set(['read', 'refused']));
  });
});
