// Roots, pages, journals and job records that lie under sound digests, in the engine and the receiver.
import * as fs from 'node:fs';
import { decode, encode } from 'cborg';
import type { Archive } from '../../../src/engine/archive/archive.js';
import { chainStart } from '../../../src/engine/archive/audit.js';
import type { PageRow, Root } from '../../../src/engine/archive/catalog/format.js';
import * as header from '../../../src/engine/archive/header.js';
import { sha256 } from '../../../src/engine/base/bytes.js';
import { zstdCompress, zstdExpand } from '../../../src/engine/codecs/zstd/encoder.js';
import * as frame from '../../../src/engine/frames/frame.js';
import { LIMITS } from '../../../src/engine/frames/limits.js';
import { goldens, hashesIn, readEveryWay } from '../archives.js';
import { unlessThrown, type Input, type Parts, type Target } from '../target.js';

const { FrameKind, buildFrame, contentOf, digestOf, seal, unsealed } = frame;
const { HEADER_BYTES } = header;
const MOST_BYTES = 26_000;

interface Fixed {
  hashes: string[];
  commit: number;
  /** The file up to the first frame that is made anew. */
  before: Buffer;
  /** What the commit's digest covers so far. */
  chain: Buffer;
  /** The data frames that follow that frame. */
  frames: Buffer[];
}

const packed = (kind: frame.FrameKind, cbor: Uint8Array) =>
  buildFrame(kind, [zstdCompress(cbor, 1)]).bytes;

function sealedFrom(start: number, frames: Uint8Array[]) {
  let end = start;
  return frames.map((one) => seal(unsealed(Buffer.from(one)), (end += one.length) - one.length));
}

/** Keeps a root's list of its own pages true, where it still has one. */
function withPages(cbor: Buffer, commit: number, pages: Uint8Array[]) {
  const root = decode(cbor) as Root;
  const own = [...root.pages, ...(root.omittedPages ?? [])].filter((row) => row[2] === commit);
  let end = 0;
  for (const [index, { length }] of pages.entries())
    (own[index] as PageRow).splice(3, 2, (end += length) - length, length);
  return encode(root);
}

function committed(
  { commit, before, chain, frames }: Fixed,
  { 'root.cbor': root, ...rest }: Parts,
) {
  const pages = Object.values(rest).map((cbor) => packed(FrameKind.page, cbor));
  const catalog = [
    packed(FrameKind.root, unlessThrown(() => withPages(root!, commit, pages)) ?? root!),
    ...pages,
  ];
  const laid = sealedFrom(before.length, [...catalog, ...frames, ...catalog]);
  const body = Buffer.concat([before, ...laid]);
  const copies: [number, number] = [before.length, body.length - Buffer.concat(catalog).length];
  const digest = sha256(Buffer.concat([chain, ...laid.map(digestOf)]));
  const record = buildFrame(FrameKind.commit, [header.encodeNumbers([commit, ...copies]), digest]);
  const slot = header.encodeSlot({ commit, length: body.length + record.bytes.length, copies });
  for (const number of commit === 1 ? [0, 1] : [commit]) slot.copy(body, header.slotOffset(number));
  return Buffer.concat([body, seal(record, body.length)]);
}

/** As a job leaves it that was killed before its commit. */
function unfinished({ before, frames }: Fixed, parts: Parts) {
  const work = sealedFrom(before.length, [
    packed(FrameKind.journal, parts['journal.cbor']!),
    ...frames,
  ]);
  const at = Buffer.concat([before, ...work]).length;
  const job =
    unlessThrown(() => encode({ at, ...decode(parts['job.cbor']!) })) ?? parts['job.cbor']!;
  return Buffer.concat([before, ...work, ...sealedFrom(at, [packed(FrameKind.job, job)])]);
}

function* seedsOf(name: string, archive: Archive): Generator<Input<Fixed>> {
  const [file, { commit }] = [fs.readFileSync(archive.path), archive.last];
  const [first, second] = commit.copies;
  const between = (from: number, to: number, kind?: number) =>
    commit
      .places()
      .filter(
        (place) => place.offset >= from && place.offset < to && place.kind === (kind ?? place.kind),
      )
      .map(({ offset, length }) => file.subarray(offset, offset + length));
  const expanded = (one: Buffer) => Buffer.from(zstdExpand(contentOf(one), LIMITS.catalogBytes));
  const pages = between(first, second, FrameKind.page).map(expanded);
  const root = { ...decode(expanded(between(first, second)[0]!)), parity: 0 };
  const fixed: Fixed = {
    hashes: hashesIn(archive),
    commit: commit.number,
    before: file.subarray(0, first),
    chain: Buffer.concat([chainStart(archive, commit.number), ...between(0, first).map(digestOf)]),
    frames: between(first, second, FrameKind.data),
  };
  const parts = Object.fromEntries(pages.map((page, index) => [`page ${index}.cbor`, page]));
  yield { name, fixed, parts: { 'root.cbor': Buffer.from(encode(root)), ...parts } };
  if (commit.number > 1) return;

  const frames = between(0, second, FrameKind.data);
  const journal = {
    at: HEADER_BYTES,
    firstFrame: 0,
    frames: frames.map(({ length }) => [length, null]),
    entries: decode(pages[0]!),
  };
  const job = JSON.stringify({ command: 'pack', sources: ['/lab'], options: { parity: 5 } });
  yield {
    name: `${name}, unfinished`,
    fixed: { ...fixed, frames, before: Buffer.concat([header.encodeIdentity(2)], HEADER_BYTES) },
    parts: {
      'journal.cbor': Buffer.from(encode(journal)),
      'job.cbor': Buffer.from(encode({ start: HEADER_BYTES, job })),
    },
  };
}

export const target: Target<Fixed> = {
  *seeds() {
    for (const [name, archive] of goldens(MOST_BYTES)) yield* seedsOf(name, archive);
  },
  async run({ fixed, parts }) {
    await readEveryWay((parts['root.cbor'] ? committed : unfinished)(fixed, parts), fixed.hashes);
  },
};
