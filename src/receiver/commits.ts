// The header, roots and records of docs/format.md.
import { decode } from 'cborg';
import { unzstd } from './codecs/zstd.js';
import { DIGEST_BYTES, Kind, endsWithDigest, sha256, type FrameFile } from './frames.js';
import { LIMITS } from './limits.js';
import { sum } from './readers.js';
import { asBytes, asCount, asList, asMap, item, must } from './refusal.js';

const MAGIC = Buffer.from('894346410d0a1a0a', 'hex');
const VERSIONS = [1, 2];
const FEATURES = ['format-2'];
const FEATURES_AT = 12;
const [IDENTITY_BYTES, SLOT_BYTES] = [64, 48];
const COMMIT_DIGEST_BYTES = 32;

/** A commit's two catalogs, and the length of the root that each starts with. */
interface Catalogs {
  copies: number[];
  rootBytes: number;
}

export interface Commit extends Catalogs {
  number: number;
  /** The format version that the header must have. */
  version: number;
  earlier: Catalogs[];
  firstFrame: number;
  dataOffsets: number[];
  /** Where each of its frames before the record ends, in file order. */
  frameEnds: number[];
  pages: { firstPath: Buffer; entries: number; offsets: number[] }[];
}

/** A version or feature that this reader lacks. It is no damage, so no other copy is tried. */
class TooNew extends Error {}

function requireNone(unknown: unknown[]): void {
  if (unknown.length > 0) throw new TooNew(`this reader does not know ${unknown.join(', ')}`);
}

function requireFeatures(names: unknown[]): void {
  const unknown = names.map(String).filter((name) => !FEATURES.includes(name));
  requireNone(unknown.map((name) => `the feature ${name}`));
}

export function catalogValue(content: Buffer): unknown {
  return decode(unzstd(content, LIMITS.catalogBytes));
}

/** The result from the first of several copies that can be read. */
export function firstWhole<T>(offsets: Iterable<number>, read: (offset: number) => T): T {
  let fault: unknown = new Error('no catalog was found');
  for (const offset of offsets) {
    try {
      return read(offset);
    } catch (error) {
      if (error instanceof TooNew) throw error;
      fault = error;
    }
  }
  throw fault;
}

function readRoot(file: FrameFile, offset: number): Commit {
  const { content, length: rootBytes } = file.frame(offset, Kind.root);
  const root = asMap(catalogValue(content));
  requireFeatures(asList(root.requires));
  const version = asCount(asList(root.header ?? [1])[0]);
  const counts = (list: unknown): number[] => asList(list).map((value) => asCount(value));
  const earlier = asList(root.earlier, LIMITS.commits - 1)
    .map(counts)
    .map((row) => ({ copies: row.slice(1, 3), rootBytes: item(row, 3) }));
  const number = earlier.length + 1;
  const pageRows = asList(root.pages).map((row) => asList(row));
  const omittedRows = asList(root.omittedPages ?? []).map((row) => asList(row));
  const ownPages = [...pageRows, ...omittedRows]
    .filter((row) => row[2] === number)
    .map((row) => asCount(row[4]));

  let end = asCount(root.start);
  const frameEnds: number[] = [];
  const lay = (lengths: number[]): number[] =>
    lengths.map((length) => {
      frameEnds.push((end += length));
      return end - length;
    });
  const journals = asList(root.journals ?? []).map(counts);
  let journal = 0;
  const layJournals = (index: number): void => {
    while (journals[journal]?.[0] === index) lay([item(item(journals, journal++), 1)]);
  };
  const early = counts(root.early).flatMap((length, index) => (layJournals(index), lay([length])));
  layJournals(early.length);
  const firstCopy = item(lay([rootBytes, ...ownPages]), 0);
  const late = lay(counts(root.late));
  const copies = [firstCopy, item(lay([rootBytes, ...ownPages]), 0)];
  must(copies.includes(offset), 'a catalog is not where it says that it is');

  const catalogs = [...earlier, { copies, rootBytes }];
  const pages = pageRows.map(([firstPath, entries, commit, within]) => {
    const writer = item(catalogs, asCount(commit) - 1);
    const offsets = writer.copies.map((copy) => copy + writer.rootBytes + asCount(within));
    return { firstPath: asBytes(firstPath), entries: asCount(entries), offsets };
  });
  asCount(sum(pages.map(({ entries }) => entries)), LIMITS.entries);
  const dataOffsets = [...early, ...late];
  const firstFrame = asCount(root.firstFrame, LIMITS.frames - dataOffsets.length);
  return { number, version, copies, rootBytes, earlier, firstFrame, dataOffsets, frameEnds, pages };
}

export function readCommit(file: FrameFile, copies: Iterable<number>): Commit {
  return firstWhole(copies, (offset) => readRoot(file, offset));
}

function isIntact(part: Buffer): boolean {
  return endsWithDigest(part, part.subarray(0, -DIGEST_BYTES));
}

/** The newest commit that can be read. Whatever is wrong on the way goes to `onDamage`. */
export function findLastCommit(file: FrameFile, onDamage: (what: string) => void): Commit {
  const identity = file.read(0, IDENTITY_BYTES);
  let version: number | undefined;
  if (identity.indexOf(MAGIC) === 0 && isIntact(identity)) {
    version = identity.readUInt32LE(MAGIC.length);
    const features = identity.toString('latin1', FEATURES_AT, IDENTITY_BYTES - DIGEST_BYTES);
    requireNone(VERSIONS.includes(version) ? [] : [`format version ${version}`]);
    requireFeatures(features.match(/[^,\0]+/g) ?? []);
  } else {
    onDamage('the header is damaged, or this is not a Coldframe archive');
  }

  const slots = [0, 1]
    .map((index) => file.read(IDENTITY_BYTES + index * SLOT_BYTES, SLOT_BYTES))
    .filter(isIntact)
    .map((slot) => [0, 1, 2, 3].map((field) => Number(slot.readBigUInt64LE(8 * field))))
    .sort((a, b) => item(b, 0) - item(a, 0));
  const [number = 0, length = 0, ...copies] = slots[0] ?? [];
  if (file.size < length) onDamage('the archive is cut short');
  if (slots.length < 2) onDamage('a slot of the header is damaged');

  function* candidates(): Generator<number> {
    // A damaged slot may have named a later commit.
    if (slots.length === 2) yield* copies;
    yield* file.scanBackwards(Kind.root);
  }
  const commit = readCommit(file, candidates());
  must(
    (version ?? commit.version) === commit.version,
    `the catalog is not of format version ${version}`,
  );
  if (commit.number < number) onDamage(`commit ${number} is lost; this is commit ${commit.number}`);
  return commit;
}

function recordedDigest(file: FrameFile, { frameEnds }: Commit): Buffer {
  const { content } = file.frame(item(frameEnds, frameEnds.length - 1), Kind.record);
  return content.subarray(-COMMIT_DIGEST_BYTES);
}

export function checkRecord(file: FrameFile, commit: Commit): void {
  const before = commit.earlier.at(-1);
  const start = before
    ? recordedDigest(file, readCommit(file, before.copies))
    : file.read(0, IDENTITY_BYTES);
  const digests = commit.frameEnds.map((end) => file.read(end - DIGEST_BYTES, DIGEST_BYTES));
  const matches = sha256(start, Buffer.concat(digests)).equals(recordedDigest(file, commit));
  must(matches, `the frames of commit ${commit.number} are not those that it recorded`);
}
