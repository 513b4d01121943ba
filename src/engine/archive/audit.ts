import { createHash } from 'node:crypto';
import { ColdframeError, damage } from '../errors.js';
import { BLOCK_BYTES } from '../layout/shape.js';
import type { Damage } from '../reports.js';
import type { Archive } from './archive.js';
import { RECORD_BYTES, digestInRecord, type Commit, type FramePlace } from './commit.js';
import { FrameKind, digestOf, seal } from './frame.js';
import { orDamage, readFrame } from './frame-reader.js';
import { HEADER_BYTES, encodeIdentity } from './header.js';

/** Called after each frame; the audit waits for it. */
export type OnAudited = (bytes: number) => Promise<void> | void;

const KIND_NAMES: Record<FrameKind, string> = {
  [FrameKind.data]: 'data',
  [FrameKind.root]: 'one copy of the catalog',
  [FrameKind.page]: 'one copy of the catalog',
  [FrameKind.commit]: 'a commit record',
  [FrameKind.parity]: 'repair data',
};

/** A whole frame's digest, or what is wrong at its place. */
export type Verdict = { length: number; digest: Uint8Array } | Damage;

/** Gives a verdict on each place, in their order. */
export type FrameChecker = (
  descriptor: number,
  places: FramePlace[],
) => Iterable<Verdict> | AsyncIterable<Verdict>;

/** Fresh memory for each frame would cost as much as hashing it. */
let room: Buffer | undefined;

function frameAt(descriptor: number, { kind, offset, length }: FramePlace): Buffer | Damage {
  const frame = orDamage(() => {
    room ??= Buffer.allocUnsafeSlow(BLOCK_BYTES);
    const bytes = readFrame(descriptor, offset, kind, room);
    if (bytes.length !== length) throw damage(`the frame at byte ${offset} has the wrong length`);
    return bytes;
  });
  if (!(frame instanceof ColdframeError)) return frame;
  return { offset, length, what: `${frame.message} (${KIND_NAMES[kind]})` };
}

export function* checkFrames(descriptor: number, places: FramePlace[]): Generator<Verdict> {
  for (const place of places) {
    const frame = frameAt(descriptor, place);
    yield 'what' in frame
      ? frame
      : { length: place.length, digest: Uint8Array.from(digestOf(frame)) };
  }
}

/** What a commit's digest starts from: the digest before it, or the header. */
export function chainStart(archive: Archive | undefined, number: number): Uint8Array {
  if (!archive || number === 1) return encodeIdentity();
  const { recordOffset } = archive.commit(number - 1);
  return digestInRecord(readFrame(archive.descriptor, recordOffset, FrameKind.commit));
}

/** Checks every byte from a commit's start to `end` against its digests. */
export async function auditCommit(
  archive: Archive,
  commit: Commit,
  end: number,
  onAudited: OnAudited,
  checker: FrameChecker = checkFrames,
): Promise<Damage[]> {
  const found: Damage[] = [];
  const before = orDamage(() => chainStart(archive, commit.number));
  const chain = createHash('sha256').update(before instanceof ColdframeError ? '' : before);
  for await (const verdict of checker(archive.descriptor, commit.places())) {
    if ('what' in verdict) found.push(verdict);
    else chain.update(verdict.digest);
    await onAudited(verdict.length);
  }

  const place = { kind: FrameKind.commit, offset: commit.recordOffset, length: RECORD_BYTES };
  const record = frameAt(archive.descriptor, place);
  if ('what' in record) found.push(record);
  else if (found.length === 0 && !(before instanceof ColdframeError)) {
    if (!record.equals(seal(commit.record(chain.digest()), place.offset))) {
      const what = `the frames of commit ${commit.number} are not those that it recorded`;
      found.push({ offset: place.offset, length: place.length, what });
    }
  }

  for (let offset = commit.recordEnd; offset !== end;) {
    const frame = orDamage(() => readFrame(archive.descriptor, offset, FrameKind.parity));
    if (frame instanceof ColdframeError || offset + frame.length > end) {
      const what = `the repair data after commit ${commit.number} is damaged`;
      return [...found, { offset, length: Math.max(0, end - offset), what }];
    }
    offset += frame.length;
    await onAudited(frame.length);
  }
  return found;
}

/** Checks every byte of every commit. */
export async function auditArchive(archive: Archive, onAudited: OnAudited): Promise<Damage[]> {
  let found: Damage[] = [];
  const commits = [...archive.commits()];
  for (const [index, commit] of commits.entries()) {
    if (commit instanceof ColdframeError) {
      const what = `both copies of the catalog of commit ${index + 1} are damaged`;
      found.push({ offset: archive.last.commit.root.earlier[index]?.[1] ?? 0, length: 0, what });
      continue;
    }
    if (index === 0 && commit.root.start !== HEADER_BYTES) {
      found.push({ offset: HEADER_BYTES, length: 0, what: 'bytes lie before the first commit' });
    }
    const next = commits[index + 1];
    const end =
      next instanceof ColdframeError ? commit.recordEnd : (next?.root.start ?? archive.last.length);
    found = found.concat(await auditCommit(archive, commit, end, onAudited));
  }
  return found;
}
