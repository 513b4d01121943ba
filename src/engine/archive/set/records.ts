// What the roots of a set's index and parts say of the set: see docs/format/sets.md.
import * as z from 'zod/mini';
import { pathText } from '../../base/path-text.js';
import { DIGEST_BYTES } from '../../frames/frame.js';
import { LIMITS } from '../../frames/limits.js';
import { byteString, count } from '../../frames/schema.js';
import { pathFault } from '../catalog/entry.js';
import { entryRow } from '../catalog/entry-row.js';
import { partName } from './part-name.js';

export const INDEX_NAME = 'index.cfi';
/** The folder within a set in which a job keeps its plan and its drafts. */
export const WORK_NAME = 'unfinished';
export const PART_ENDING = '.cfa';

const SHA256_BYTES = 32;

const entryPath = byteString().check(z.refine((path) => !pathFault(pathText(path))));

/** A range of a file that is too large for one part. The part lists it as a file of another name. */
const pieceRecord = z.object({
  entry: entryPath,
  path: entryPath,
  offset: count(LIMITS.fileBytes),
  length: count(LIMITS.fileBytes),
  sha256: byteString(SHA256_BYTES),
  fileBytes: count(LIMITS.fileBytes),
  /** Only the last piece has it, and only if all the pieces are of one version of the file. */
  fileSha256: z.optional(byteString(SHA256_BYTES)),
});
export type PieceRecord = z.infer<typeof pieceRecord>;

const liesInItsFile = ({ offset, length, fileBytes }: PieceRecord): boolean =>
  length > 0 && offset + length <= fileBytes;

/** All that is needed, besides a part's catalog, to put it into an index. */
export const partRecord = z.object({
  set: z.string(),
  name: partName,
  partSize: count(),
  /** Of the set. */
  commit: count(LIMITS.commits),
  /** The job that made the commit, and the last one before it. A job that was given up may have had the same commit. */
  job: z.string(),
  follows: z.nullable(z.string()),
  share: count(LIMITS.parts),
  /** How many the commit's plan had. One more may follow, with what was noticed at the end. */
  shares: count(LIMITS.parts),
  /** Within its share, from 1. */
  place: count(LIMITS.parts),
  isLast: z.boolean(),
  /** The items of the share's plan that it has dealt with, as ranges. */
  items: z.array(z.tuple([count(), count()])),
  /** The first path that it lists, apart from pieces and repeated folders. */
  first: z.nullable(byteString()),
  pieces: z.array(pieceRecord.check(z.refine(liesInItsFile))),
  /** New permissions and owners for entries of earlier commits, each in the form of a folder. */
  restated: z.array(entryRow),
  /** Paths that an earlier commit left out, and of which that is no longer to be said. */
  cleared: z.array(byteString()),
  /** The parts that it was rewritten from, at any remove, and the others that came of them. */
  replaces: z.array(partName),
  beside: z.array(partName),
});
export type PartRecord = z.infer<typeof partRecord>;

const partRow = z.object({
  /** The index calls this part's frame F by `number * LIMITS.frames + F`. */
  number: count(2 ** 30),
  name: partName,
  commit: count(LIMITS.commits),
  bytes: count(),
  digest: byteString(SHA256_BYTES),
  /** The digest of its first frame, by which a part that has lost its end is known. */
  start: byteString(DIGEST_BYTES),
  frames: count(LIMITS.frames),
  files: count(LIMITS.entries),
  survivesBytes: count(),
  /** Ranges, ends included, of the paths that it names outside the entries that it gives the index. */
  mentions: z.array(z.tuple([byteString(), byteString()])),
  /** Whether it records how some source was scanned. */
  hasSources: z.boolean(),
});
export type PartRow = z.infer<typeof partRow>;

const areDistinct = (rows: PartRow[]): boolean =>
  new Set(rows.flatMap(({ number, name }) => [number, name])).size === 2 * rows.length;

export const setRecord = z.object({
  id: z.string(),
  /** That of the last commit that has parts. */
  job: z.string(),
  partSize: count(),
  parts: z.array(partRow).check(z.maxLength(LIMITS.parts), z.refine(areDistinct)),
});
export type SetRecord = z.infer<typeof setRecord>;

/** What an encrypted index shows without a key: enough to check and mend the parts. */
export function setOutline({ id, job, partSize, parts }: SetRecord): SetRecord {
  const hidden = { files: 0, mentions: [], hasSources: false };
  return { id, job, partSize, parts: parts.map((row) => ({ ...row, ...hidden })) };
}

/** Where a part lies in its set. `job` keeps it apart from whatever another job has put there. */
export function partNameOf(
  { commit, share, place }: Pick<PartRecord, 'commit' | 'share' | 'place'>,
  job: string,
): string {
  const padded = (number: number, digits: number): string => String(number).padStart(digits, '0');
  return `${padded(commit, 3)}-${padded(share, 4)}-${padded(place, 2)}-${job}${PART_ENDING}`;
}

export const partOfFrame = (frame: number): number => Math.floor(frame / LIMITS.frames);
export const firstFrameOf = (part: number): number => part * LIMITS.frames;
