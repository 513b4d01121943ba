// Works out where the frames of a damaged copy were written. A frame's digest covers that offset,
// and roots, journals and repair data each list their own place and those of their neighbours.
import { addTo } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { joined, type Range } from '../../base/ranges.js';
import { FrameKind, sealedOffset, type FramePlace } from '../../frames/frame.js';
import { parseRoot } from '../catalog/format.js';
import { journalPlaces, parseJournal } from '../catalog/journal.js';
import { Commit } from '../commit.js';
import type { DriveFile } from '../drive-file.js';
import {
  HEADER_BYTES,
  IDENTITY_BYTES,
  MAGIC,
  decodeHeader,
  decodeSlots,
  type Slot,
} from '../header.js';
import { BODY_AT, Cover } from '../parity/cover.js';
import { walkFrames, type Sighting } from './walk-frames.js';

/** Of many places that a frame of its length could have, only the nearest are tried. */
const PLACES_TRIED = 256;
/** Mending fills in what was lost, so a small file must not claim to have lost terabytes. */
const MOST_LOST_PER_BYTE = 16;

/** The bytes that were written from `from` on now lie `by` bytes later, up to the next shift. */
export interface Shift {
  from: number;
  by: number;
}

/** All in file order, and by the offsets that they were written at. */
export interface FoundFrames {
  shifts: Shift[];
  commits: Commit[];
  journals: number[];
  covers: Cover[];
}

/** A whole frame, and the places that it lists. */
interface Listing {
  offset: number;
  length: number;
  by: number;
  places: FramePlace[];
  source: Commit | Cover | undefined;
}

function describe(
  kind: number,
  frame: Buffer,
  mostBytes: number,
): Pick<Listing, 'places' | 'source'> {
  if (kind === FrameKind.journal) {
    return { places: journalPlaces(parseJournal(frame), frame.length), source: undefined };
  }
  const source =
    kind === FrameKind.root
      ? new Commit(parseRoot(frame), frame.length)
      : Cover.ofFrame(frame, mostBytes);
  return { places: source?.places() ?? [], source };
}

function nearest(places: FramePlace[], { kind, length }: Sighting, offset: number): number[] {
  return places
    .filter((place) => place.kind === kind && place.length === length)
    .map((place) => place.offset)
    .sort((a, b) => Math.abs(a - offset) - Math.abs(b - offset))
    .slice(0, PLACES_TRIED);
}

function listingIn(drive: DriveFile, sighting: Sighting, by: number): Listing | undefined {
  const frame = drive.read(sighting.at, sighting.length);
  try {
    const { places, source } = describe(sighting.kind, frame, MOST_LOST_PER_BYTE * drive.size);
    const offset = sealedOffset(frame, nearest(places, sighting, sighting.at - by));
    if (offset === undefined) return undefined;
    return { offset, length: frame.length, by: sighting.at - offset, places, source };
  } catch (error) {
    if (!(error instanceof ColdframeError)) throw error;
    // A whole frame from a later release must be refused by name.
    if (error.kind !== 'damage' && sealedOffset(frame, [sighting.at]) !== undefined) throw error;
    return undefined;
  }
}

function readListings(drive: DriveFile, sightings: Sighting[]): Listing[] {
  const listings: Listing[] = [];
  const labels = new Set<string>();
  const { size } = drive;
  for (const sighting of sightings) {
    const { at, kind, length } = sighting;
    const isParity = kind === FrameKind.parity;
    if (!isParity && kind !== FrameKind.root && kind !== FrameKind.journal) continue;
    // One frame of a cover tells all that the others would.
    const label = isParity ? drive.read(at, BODY_AT).toString('latin1') : '';
    if (labels.has(label) || at + length > size) continue;
    const listing = listingIn(drive, sighting, listings.at(-1)?.by ?? 0);
    if (!listing || listing.by < -MOST_LOST_PER_BYTE * size) continue;
    listings.push(listing);
    if (isParity) labels.add(label);
  }
  return listings;
}

function rangeOf(places: FramePlace[]): Range {
  const { offset = 0, length = 0 } = places.at(-1) ?? {};
  return [places[0]?.offset ?? 0, offset + length];
}

/** Whether a frame that has moved this far belongs to an archive which is stored inside this one. */
type InnerTest = (at: number, by: number) => boolean;

function innerTest(drive: DriveFile, sightings: Sighting[]): InnerTest {
  const startsArchive = (at: number): boolean => drive.read(at, MAGIC.length).equals(MAGIC);
  const firstSighted = sightings[0]?.at ?? 0;
  const broken = sightings.filter(({ kind, followed }) => kind === FrameKind.data && !followed);
  return (at, by) =>
    by >= HEADER_BYTES &&
    ((startsArchive(by) && (firstSighted < by || startsArchive(0))) ||
      broken.some((outer) => outer.at < by && at < outer.at + outer.length));
}

/**
 * An inner archive may have lost its header too. So a frame that has moved is believed only if the
 * frames that are trusted more list it, or know nothing of its place. Those that are in place are
 * trusted most, then those that list the file's last frame, and then those that come last.
 */
function believable(drive: DriveFile, listings: Listing[]): Listing[] {
  const { size } = drive;
  const believed = new Set<Listing>();
  const lengths = new Map<number, number>();
  const coverStarts = new Set<number>();
  let claimed: Range[] = [];
  const isListed = ({ offset, length, source }: Listing): boolean =>
    lengths.get(offset) === length ||
    (source instanceof Commit && coverStarts.has(source.recordEnd));
  const isClaimed = ({ offset }: Listing): boolean =>
    claimed.some(([from, to]) => from <= offset && offset < to);

  const believe = (listing: Listing): void => {
    const { places, source } = listing;
    believed.add(listing);
    const cover = source instanceof Commit ? Cover.of(source) : source;
    for (const { offset, length } of places) lengths.set(offset, length);
    if (source instanceof Commit) {
      for (const [, first, second, length] of source.root.earlier)
        lengths.set(first, length).set(second, length);
      const isPossible = source.recordEnd <= MOST_LOST_PER_BYTE * size;
      for (const { offset, length } of (isPossible && cover?.places()) || [])
        lengths.set(offset, length);
    }
    if (cover) coverStarts.add(cover.to);
    const [from, to] = rangeOf(places);
    claimed = joined([...claimed, [Math.min(from, cover?.from ?? from), to]]);
  };

  const doubtOf = (one: Listing): number => (one.by === 0 ? 0 : endsTheFile(drive, one) ? 1 : 2);
  const byTrust = listings
    .toReversed()
    .map((listing) => ({ listing, doubt: doubtOf(listing) }))
    .sort((a, b) => a.doubt - b.doubt)
    .map(({ listing }) => listing);
  for (const listing of byTrust) {
    if (listing.by === 0 || isListed(listing) || !isClaimed(listing)) believe(listing);
  }
  // Repair data lies after the root that lists it.
  for (const listing of byTrust) if (!believed.has(listing) && isListed(listing)) believe(listing);
  return listings.filter((listing) => believed.has(listing)).sort((a, b) => a.offset - b.offset);
}

/** Matches what was sighted with the places that are listed, and notes each change in the distance. */
function shiftsOf(
  drive: DriveFile,
  sightings: Sighting[],
  listings: Listing[],
  isInner: InnerTest,
): Shift[] {
  const byOffset = new Map<number, FramePlace>();
  for (const { places } of listings) for (const place of places) byOffset.set(place.offset, place);
  const byLength = new Map<number, FramePlace[]>();
  for (const place of byOffset.values()) addTo(byLength, place.length, place);

  const shifts: Shift[] = [];
  let [by, end, endAt] = [0, HEADER_BYTES, 0];
  for (const sighting of sightings) {
    const { at, kind, length, followed } = sighting;
    const expected = byOffset.get(at - by);
    const fits = expected?.kind === kind && expected.length === length;
    const others = (byLength.get(length) ?? []).filter(({ offset }) => !fits && offset >= end);
    if (at < endAt || (!fits && others.length === 0)) continue;
    // A frame that is where it should be, between two others, need not be read.
    const offset =
      fits && followed && at === end + by
        ? expected.offset
        : sealedOffset(
            drive.read(at, length),
            nearest(fits ? (byLength.get(length) ?? []) : others, sighting, at - by),
          );
    if (offset === undefined || offset < end) continue;
    if (at - offset !== by && isInner(at, at - offset)) continue;
    if (at - offset !== by) shifts.push({ from: offset, by: at - offset });
    [by, end, endAt] = [at - offset, offset + length, at + length];
  }
  return shifts;
}

/** The header has no sync mark, but its slots show whether it moved with the frames after it. */
function withHeader(drive: DriveFile, shifts: Shift[]): Shift[] {
  const [first, ...rest] = shifts;
  const wholeSlots = (by: number): number =>
    IDENTITY_BYTES + by < 0
      ? 0
      : decodeSlots(drive.read(IDENTITY_BYTES + by, HEADER_BYTES)).filter(Boolean).length;
  if (!first || wholeSlots(first.by) <= wholeSlots(0)) return shifts;
  return [{ from: IDENTITY_BYTES, by: first.by }, ...rest];
}

/** Whether the file's last bytes are the last frame of this commit or cover. */
function endsTheFile(drive: DriveFile, { source, places }: Listing): boolean {
  if (!source || rangeOf(places)[1] > MOST_LOST_PER_BYTE * drive.size) return false;
  const cover = source instanceof Commit ? Cover.of(source) : undefined;
  const { offset = 0, length = 0 } = (cover?.places() ?? places).at(-1) ?? {};
  const frame = drive.read(Math.max(0, drive.size - length), length);
  return sealedOffset(frame, [offset]) !== undefined;
}

/**
 * Where both ends of an archive are lost, all that is left may be an archive that is stored inside it.
 * So moved frames count only if something ties them to this file: a frame in place, a header at its
 * start that names them, or its end.
 */
function isAnchored(drive: DriveFile, listings: Listing[]): boolean {
  const slotsAt = (by: number): (Slot | undefined)[] =>
    IDENTITY_BYTES + by < 0 ? [] : decodeSlots(drive.read(IDENTITY_BYTES + by, HEADER_BYTES));
  const mayBeOwn = (by: number): boolean =>
    by < 0 || (by < HEADER_BYTES && !drive.read(by, MAGIC.length).equals(MAGIC));
  const isNamed = ({ by, source }: Listing): boolean =>
    [...slotsAt(0), ...(mayBeOwn(by) ? slotsAt(by) : [])].some(
      (slot) => slot && (!(source instanceof Commit) || slot.copies[0] === source.copies[0]),
    );
  // The header of an unfinished archive names nothing.
  const isUnfinished = decodeHeader(drive.read(0, HEADER_BYTES)).unfinished;
  return (
    isUnfinished || listings.some((one) => one.by === 0 || isNamed(one) || endsTheFile(drive, one))
  );
}

export function findFrames(drive: DriveFile, inPlaceOnly: boolean): FoundFrames {
  const sightings = [...walkFrames(drive)];
  const isInner = innerTest(drive, sightings);
  const candidates = readListings(drive, sightings).filter(
    ({ offset, by }) => by === 0 || !(inPlaceOnly || isInner(offset + by, by)),
  );
  const listings = isAnchored(drive, candidates) ? believable(drive, candidates) : [];
  const commits = new Map<number, Commit>();
  const covers = new Map<number, Cover>();
  for (const { source } of listings) {
    if (source instanceof Commit) commits.set(source.recordOffset, source);
    else if (source) covers.set(source.to, source);
  }
  return {
    shifts: inPlaceOnly ? [] : withHeader(drive, shiftsOf(drive, sightings, listings, isInner)),
    commits: [...commits.values()],
    journals: listings.filter(({ source }) => !source).map(({ offset }) => offset),
    covers: [...covers.values()],
  };
}
