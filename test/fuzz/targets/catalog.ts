// Roots, pages, journals and job records that lie under sound digests, in the engine and the receiver.
// Some are those of a set's index or parts.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { decode, encode } from 'cborg';
import type { Archive } from '../../../src/engine/archive/archive.js';
import { chainStart } from '../../../src/engine/archive/audit.js';
import type { PageRow, Root } from '../../../src/engine/archive/catalog/format.js';
import * as header from '../../../src/engine/archive/header.js';
import { withArchive } from '../../../src/engine/archive/open-archive.js';
import { INDEX_NAME } from '../../../src/engine/archive/set/records.js';
import { sha256 } from '../../../src/engine/base/bytes.js';
import { zstdCompress, zstdExpand } from '../../../src/engine/codecs/zstd/encoder.js';
import * as frame from '../../../src/engine/frames/frame.js';
import { LIMITS } from '../../../src/engine/frames/limits.js';
import { pack } from '../../../src/engine/index.js';
import { noise, writeTree } from '../../support/files.js';
import { goldens, hashesIn, readEveryWay, type SetAround } from '../archives.js';
import { inFolder, unlessThrown, type Input, type Parts, type Target } from '../target.js';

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
  set?: SetAround;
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

/** From each file of a set, in which one source lies in pieces. */
async function setSeeds(folder: string) {
  const lab = writeTree(join(folder, 'lab'), {
    a: 'text',
    'b/c': noise(999),
    large: noise(80_000),
  });
  const set = join(folder, 'lab.cfs');
  await pack([lab], set, { threads: 1, parity: 0, partSize: 64 * 1024 });
  const files = fs
    .readdirSync(set)
    .map((name) => [name, fs.readFileSync(join(set, name))] as const);
  const seeds: Input<Fixed>[] = [];
  for (const [name] of files) {
    const [seed] = await withArchive(join(set, name), {}, (open) => [...seedsOf(name, open)]);
    const others = Object.fromEntries(files.filter(([one]) => one !== name && one !== INDEX_NAME));
    seeds.push({ ...seed!, fixed: { ...seed!.fixed, set: { name, others } } });
  }
  const hashes = seeds.flatMap(({ fixed }) => fixed.hashes);
  return seeds.map((seed) => ({ ...seed, fixed: { ...seed.fixed, hashes } }));
}

export const target: Target<Fixed> = {
  async *seeds() {
    yield* await inFolder(setSeeds);
    for (const [name, archive] of goldens(MOST_BYTES)) yield* seedsOf(name, archive);
  },
  async run({ fixed, parts }) {
    const bytes = (parts['root.cbor'] ? committed : unfinished)(fixed, parts);
    await readEveryWay(bytes, fixed.hashes, fixed.set);
  },
};
