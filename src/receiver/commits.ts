// The roots and records of docs/format.md.
import { decode } from 'cborg';
import { unzstd } from './codecs/zstd.js';
import { pinInTurn } from './encryption.js';
import { DIGEST_BYTES, Kind, Layout, sha256, type FrameFile, type Place } from './frames.js';
import { IDENTITY_BYTES, requireKnown } from './header.js';
import { LIMITS } from './limits.js';
import { sum } from './readers.js';
import { asBytes, asCount, asList, asMap, item, must } from './refusal.js';

const COMMIT_DIGEST_BYTES = 32;
export const RECORD_BYTES = 81;

export interface Page {
  firstPath: string;
  entries: number;
  /** The number of the commit that wrote it. */
  writer: number;
  copies: Place[];
}

export interface Commit {
  number: number;
  /** The format version that the header must have. */
  version: number;
  /** The two copies of its root, and those of each commit before. */
  roots: Place[];
  earlier: Place[][];
  firstFrame: number;
  dataFrames: Place[];
  journals: Place[];
  /** All of its frames before the record, in file order. */
  frames: Place[];
  record: Place;
  pages: Page[];
  omittedPages: Page[];
  omitted: unknown[];
  /** As they are stored: see docs/format/sets.md. */
  set: unknown;
  part: unknown;
}

export function catalogValue(content: Buffer): unknown {
  return decode(unzstd(content, LIMITS.catalogBytes));
}

/** The result from the first of several copies that can be read. */
export function firstWhole<C, T>(file: FrameFile, copies: C[], read: (copy: C) => T): T {
  for (const copy of copies.slice(0, -1)) {
    const result = file.tolerate(() => read(copy));
    if (result !== undefined) return result;
  }
  return read(item(copies, copies.length - 1));
}

/** Works out where everything lies, from a root and the length of its frame. */
export function layOut(root: Record<string, unknown>, rootBytes: number, pins?: Buffer): Commit {
  const counts = (list: unknown): number[] => asList(list).map((value) => asCount(value));
  const rows = (list: unknown): unknown[][] => asList(list ?? []).map((row) => asList(row));
  const pinOf = (pin: unknown): Buffer | undefined => (pins ? asBytes(pin) : undefined);
  const earlier = rows(asList(root.earlier, LIMITS.commits - 1)).map((row) =>
    [1, 2].map((copy) => ({
      offset: asCount(row[copy]),
      length: asCount(row[3]),
      pin: pinOf(row[4]),
    })),
  );
  const number = earlier.length + 1;
  const [pageRows, omittedRows] = [rows(asList(root.pages)), rows(root.omittedPages)];
  const ownPages = [...pageRows, ...omittedRows].filter((row) => row[2] === number);

  const layout = new Layout(asCount(root.start));
  const journalRows = rows(root.journals).map(counts);
  const journals: Place[] = [];
  const layJournalsBefore = (index: number): void => {
    while (journalRows[journals.length]?.[0] === index) {
      journals.push(layout.lay(item(item(journalRows, journals.length), 1)));
    }
  };
  const layCatalog = (): Place => {
    const place = layout.lay(rootBytes);
    for (const row of ownPages) layout.lay(asCount(row[4]));
    return place;
  };
  const early = counts(root.early).map((length, index) => {
    layJournalsBefore(index);
    return layout.lay(length);
  });
  layJournalsBefore(early.length);
  must(journals.length === journalRows.length, "a root's journals are malformed");
  const pinned = [...layout.places];
  const firstRoot = layCatalog();
  const late = counts(root.late).map((length) => layout.lay(length));
  const roots = [firstRoot, layCatalog()];
  pinInTurn([...pinned, ...late], pins);

  const toPage = ([firstPath, entries, commit, within, length, pin]: unknown[]): Page => ({
    firstPath: asBytes(firstPath).toString('latin1'),
    entries: asCount(entries),
    writer: asCount(commit, number),
    copies: (commit === number ? roots : item(earlier, asCount(commit) - 1)).map((copy) => ({
      offset: copy.offset + copy.length + asCount(within),
      length: asCount(length),
      pin: pinOf(pin),
    })),
  });
  const pages = pageRows.map(toPage);
  asCount(
    sum(pages.map(({ entries }) => entries)),
    root.set ? LIMITS.indexEntries : LIMITS.entries,
  );
  const dataFrames = [...early, ...late];
  return {
    number,
    version: asCount(asList(root.header ?? [1])[0]),
    roots,
    earlier,
    firstFrame: asCount(root.firstFrame, LIMITS.frames - dataFrames.length),
    dataFrames,
    journals,
    frames: layout.places,
    record: { offset: layout.end, length: RECORD_BYTES },
    pages,
    omittedPages: omittedRows.map(toPage),
    omitted: asList(root.omitted),
    set: root.set,
    part: root.part,
  };
}

/** Nothing else in a root is understood before this has passed. */
export function requireKnownRoot(root: Record<string, unknown>): void {
  const [version, features] = asList(root.header ?? [1, []]);
  requireKnown(asCount(version), [...asList(features), ...asList(root.requires)]);
}

export function readCommit(file: FrameFile, roots: Place[]): Commit {
  return firstWhole(file, roots, (place) => {
    const { content, pins } = file.whole(place, Kind.root);
    const root = asMap(catalogValue(content));
    requireKnownRoot(root);
    const commit = layOut(root, place.length, pins);
    const inPlace = commit.roots.some(({ offset }) => offset === place.offset);
    must(inPlace, 'a catalog is not where it says that it is');
    return commit;
  });
}

export function recordedDigest(file: FrameFile, { record }: Commit): Buffer {
  return file.content(record, Kind.record).subarray(-COMMIT_DIGEST_BYTES);
}

export function checkRecord(file: FrameFile, commit: Commit): void {
  const before = commit.earlier.at(-1);
  const start = before
    ? recordedDigest(file, readCommit(file, before))
    : file.read(0, IDENTITY_BYTES);
  const recorded = recordedDigest(file, commit);
  const digests = commit.frames.map(({ offset, length }) =>
    file.read(offset + length - DIGEST_BYTES, DIGEST_BYTES),
  );
  const matches = sha256(start, Buffer.concat(digests)).equals(recorded);
  must(matches, `the frames of commit ${commit.number} are not as it recorded them`);
}
