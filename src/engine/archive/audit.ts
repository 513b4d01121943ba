import { createHash } from 'node:crypto';
import { ColdframeError, damage, orDamage } from '../base/errors.js';
import { FrameKind, digestOf, seal, type FramePlace } from '../frames/frame.js';
import { BLOCK_BYTES } from '../layout/shape.js';
import type { Damage } from '../reports.js';
import type { Archive } from './archive.js';
import type { ArchiveFile } from './archive-file.js';
import { digestInRecord, type Commit } from './commit.js';
import { HEADER_BYTES, encodeIdentity } from './header.js';
import { Cover, endOf } from './parity/cover.js';

/** Called after each frame; the audit waits for it. */
export type OnAudited = (bytes: number) => Promise<void> | void;

const KIND_NAMES: Record<FrameKind, string> = {
  [FrameKind.data]: 'data',
  [FrameKind.root]: 'one copy of the catalog',
  [FrameKind.page]: 'one copy of the catalog',
  [FrameKind.commit]: 'a commit record',
  [FrameKind.parity]: 'repair data',
  [FrameKind.journal]: 'the running catalog',
  [FrameKind.job]: "a job's record",
};

/** A whole frame's digest, or what is wrong at its place. */
export type Verdict = { length: number; digest: Uint8Array } | Damage;

/** Gives a verdict on each place, in their order. */
export type FrameChecker = (
  file: ArchiveFile,
  places: FramePlace[],
) => Iterable<Verdict> | AsyncIterable<Verdict>;

/** Fresh memory for each frame would cost as much as hashing it. One may outgrow its block. */
let buffer: Buffer | undefined;

function frameAt(file: ArchiveFile, { kind, offset, length, pin }: FramePlace): Buffer | Damage {
  const frame = orDamage(() => {
    buffer ??= Buffer.allocUnsafeSlow(2 * BLOCK_BYTES);
    const bytes = file.frame(offset, kind, pin, buffer);
    if (bytes.length !== length) throw damage(`the frame at byte ${offset} has the wrong length`);
    return bytes;
  });
  if (!(frame instanceof ColdframeError)) return frame;
  return { offset, length, what: `${frame.message} (${KIND_NAMES[kind]})` };
}

export function* checkFrames(file: ArchiveFile, places: FramePlace[]): Generator<Verdict> {
  for (const place of places) {
    const frame = frameAt(file, place);
    yield 'what' in frame
      ? frame
      : { length: place.length, digest: Uint8Array.from(digestOf(frame)) };
  }
}

/** What a commit's digest starts from: the digest before it, or the header. */
export function chainStart(archive: Archive, number: number): Uint8Array {
  if (number === 1) return encodeIdentity(...archive.last.commit.identity);
  const { recordOffset } = archive.commit(number - 1);
  return digestInRecord(archive.stored.frame(recordOffset, FrameKind.commit));
}

/** Checks every byte of a commit against its digests. */
export async function auditCommit(
  archive: Archive,
  commit: Commit,
  onAudited: OnAudited,
  checker: FrameChecker = checkFrames,
): Promise<Damage[]> {
  const { stored } = archive;
  const found: Damage[] = [];
  const before = orDamage(() => chainStart(archive, commit.number));
  const chain = createHash('sha256').update(before instanceof ColdframeError ? '' : before);
  const places = commit.places();
  const [place] = places.splice(-1) as [FramePlace];
  for await (const verdict of checker(stored, places)) {
    if ('what' in verdict) found.push(verdict);
    else chain.update(verdict.digest);
    await onAudited(verdict.length);
  }

  const record = frameAt(stored, place);
  if ('what' in record) found.push(record);
  else if (found.length === 0 && !(before instanceof ColdframeError)) {
    if (!record.equals(seal(commit.record(chain.digest()), place.offset))) {
      const what = `the frames of commit ${commit.number} are not those that it recorded`;
      found.push({ offset: place.offset, length: place.length, what });
    }
  }

  // A catalog may claim terabytes that are not there.
  const cover = commit.recordEnd <= stored.size ? Cover.of(commit) : undefined;
  for await (const verdict of checker(stored, cover?.places() ?? [])) {
    if ('what' in verdict) {
      const what = `the repair data after commit ${commit.number} is damaged`;
      return [...found, { offset: verdict.offset, length: endOf(commit) - verdict.offset, what }];
    }
    await onAudited(verdict.length);
  }
  return found;
}

/** Checks every byte of every commit that starts at or after `from`. */
export async function auditArchive(
  archive: Archive,
  onAudited: OnAudited,
  from = 0,
  checker?: FrameChecker,
): Promise<Damage[]> {
  let found: Damage[] = [];
  let end = HEADER_BYTES;
  let lost: number[] = [];
  const accountFor = (to: number): void => {
    const what =
      lost.length > 0
        ? `both copies of the catalog of commit ${lost.join(', ')} are damaged`
        : `the bytes at ${end} belong to no commit`;
    if (to !== end) found.push({ offset: end, length: Math.max(0, to - end), what });
  };
  for (const [index, commit] of [...archive.commits()].entries()) {
    if (commit instanceof ColdframeError) {
      lost.push(index + 1);
      continue;
    }
    accountFor(commit.root.start);
    [end, lost] = [endOf(commit), []];
    if (end > from) found = found.concat(await auditCommit(archive, commit, onAudited, checker));
  }
  if (archive.last.damage.length === 0) accountFor(archive.last.length);
  return found;
}
