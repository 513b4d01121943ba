// Decodes the files of one part, and holds what the part lists against the index.
import { createHash, type Hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Archive } from '../../../archive/archive.js';
import { isFile, type Entry, type FileEntry } from '../../../archive/catalog/entry.js';
import { partOfFrame, type PartRow, type PieceRecord } from '../../../archive/set/records.js';
import { asBuffer } from '../../../base/bytes.js';
import { byPath, pathText, type PathText } from '../../../base/path-text.js';
import { findIfListed } from '../../../files/follow-links.js';
import type { Inclusion } from '../../../files/inclusion.js';
import type { Job } from '../../../pipeline/job.js';
import { streamFiles } from '../../../pipeline/restore/recover.js';
import { asIndexed, restatedAs } from '../../../pipeline/sets/index-entries.js';
import type { FileReport } from '../../../reports.js';
import { checkEntries, checkedReport, damagedAmong } from '../check-entries.js';

interface Piece {
  record: PieceRecord;
  entry: FileEntry;
  /** The index's entry for the whole file, unless a later version has replaced that. */
  whole?: FileEntry;
}

export interface PartListing {
  /** What the index has from this part, with the part's own numbers for frames. */
  current: Entry[];
  /** Files that later commits have replaced. */
  replaced: FileEntry[];
  pieces: Piece[];
  /** The first path on which the index and the part disagree. */
  disputed?: PathText;
}

/** The files whose pieces have been decoded in order so far. */
export type Spans = Map<PathText, { hash: Hash; bytes: number; recoveryMs: number }>;

function holdsPiece({ content }: FileEntry, piece: FileEntry, row: PartRow): boolean {
  const there = content.extents.filter(([frame]) => partOfFrame(frame) === row.number);
  return isDeepStrictEqual(there, asIndexed(piece, { row, number: row.number }).content?.extents);
}

export async function listPart(
  index: Archive,
  row: PartRow,
  part: Archive,
  inclusion: Inclusion,
  job: Job,
): Promise<PartListing> {
  const listing: PartListing = { current: [], replaced: [], pieces: [] };
  const records = new Map(
    part.last.commit.root.part?.pieces.map((one) => [pathText(one.entry), one]),
  );
  const later = new Set(
    index.set?.parts.flatMap(({ name, commit }) => (commit > row.commit ? name : [])),
  );
  const mayBeRestated = row.commit < index.catalog.commit.number;
  for (const entry of part.catalog.entries()) {
    const record = records.get(entry.path);
    const path = record ? pathText(record.path) : entry.path;
    if (entry.isRepeated || !inclusion.has({ path, type: entry.type })) continue;
    const indexed = findIfListed(index, path);
    const isOwn = indexed?.parts?.includes(row.name) ? indexed : undefined;
    if (record && isFile(entry)) {
      // The pieces of a file that changed while it was packed are in no entry of the index.
      const whole = isOwn && isFile(isOwn) ? isOwn : undefined;
      if (whole && !holdsPiece(whole, entry, row)) listing.disputed ??= path;
      listing.pieces.push({ record, entry, whole });
    } else if (isOwn) {
      const own = { ...(mayBeRestated ? restatedAs(entry, isOwn) : entry), parts: isOwn.parts };
      if (!isDeepStrictEqual(asIndexed(own, { row, number: row.number }), isOwn))
        listing.disputed ??= path;
      listing.current.push(own);
    } else if (!indexed?.parts?.every((name) => later.has(name))) listing.disputed ??= path;
    else if (isFile(entry) && inclusion.isAll) listing.replaced.push(entry);
    await job.advance();
  }
  return listing;
}

/** Says whether the piece is whole, and adds it to the hash of its file. */
async function checkPiece(
  part: Archive,
  { record, entry }: Piece,
  spans: Spans,
  job: Job,
): Promise<boolean> {
  const path = pathText(record.path);
  if (record.offset === 0) spans.set(path, { hash: createHash('sha256'), bytes: 0, recoveryMs: 0 });
  const span = spans.get(path)?.bytes === record.offset ? spans.get(path) : undefined;
  let isWhole = asBuffer(record.sha256).toString('hex') === entry.content.sha256;
  await streamFiles(part, [entry], job, () => ({
    write: (parts) => parts.forEach((bytes) => span?.hash.update(bytes)),
    end({ damage, recoveryMs }) {
      isWhole &&= !damage;
      if (span) span.recoveryMs += recoveryMs;
    },
  }));
  if (span && isWhole) span.bytes += entry.content.size;
  else spans.delete(path);
  return isWhole;
}

/** A file is decoded again, through the index, only where its pieces have not shown it to be whole. */
async function checkSpanning(
  index: Archive,
  whole: FileEntry,
  spans: Spans,
  job: Job,
): Promise<FileReport[]> {
  const span = spans.get(whole.path);
  spans.delete(whole.path);
  const { size, sha256, extents } = whole.content;
  const numbers = extents.map(([frame]) => partOfFrame(frame));
  const isInOrder = numbers.every((number, at) => number >= (numbers[at - 1] ?? 0));
  if (isInOrder && span?.bytes === size && span.hash.digest('hex') === sha256)
    return [checkedReport(whole, span.recoveryMs)];
  return checkEntries(index, [whole], job);
}

export interface DecodedPart {
  /** Of the index's entries that end in this part. */
  reports: FileReport[];
  /** Whether any of the part's own files or pieces did not come back. */
  hasLoss: boolean;
}

export async function decodePart(
  index: Archive,
  part: Archive,
  { current, replaced, pieces }: PartListing,
  spans: Spans,
  job: Job,
): Promise<DecodedPart> {
  const isOld = new Set(replaced.map(({ path }) => path));
  const all = await checkEntries(part, [...current, ...replaced], job);
  const reports = all.filter(({ path }) => !isOld.has(path));
  let hasLoss = damagedAmong(all).length > 0;
  for (const piece of pieces) {
    if (!(await checkPiece(part, piece, spans, job))) hasLoss = true;
    const { whole } = piece;
    if (whole && whole.parts?.at(-1) === part.last.commit.root.part?.name)
      reports.push(...(await checkSpanning(index, whole, spans, job)));
  }
  return { reports: reports.sort(byPath), hasLoss };
}
