// What an archive holds twice, or can work out from the rest, is rebuilt without repair data.
import { createHash } from 'node:crypto';
import { fstatSync } from 'node:fs';
import { ColdframeError } from '../../errors.js';
import type { Archive } from '../archive.js';
import { chainStart, type OnAudited } from '../audit.js';
import type { Commit, FramePlace } from '../commit.js';
import { FrameKind, digestOf, seal, unsealed } from '../frame.js';
import { orDamage, readFrame } from '../frame-reader.js';
import { HEADER_BYTES, encodeIdentity, encodeSlot, slotOffset } from '../header.js';
import { Cover, endOf, type Range } from './cover.js';
import { salvageHeader } from './find-covers.js';
import type { CoverEncoder, Patch } from './group.js';

/** Where the other copy of a catalog's frame lies. */
export function twinOffset(commit: Commit, { kind, offset }: FramePlace): number | undefined {
  if (kind === FrameKind.data) return undefined;
  const [first, second] = commit.copies;
  return offset < second ? offset + (second - first) : offset - (second - first);
}

export function wholeFrame(
  { descriptor }: Archive,
  offset: number | undefined,
  kind: FrameKind,
): Uint8Array | undefined {
  const frame = offset && orDamage(() => readFrame(descriptor, offset, kind));
  return frame instanceof Uint8Array ? frame : undefined;
}

/** Puts right a commit's catalogs and record, and says whether all of its frames are now whole. */
async function rebuildCommit(
  archive: Archive,
  commit: Commit,
  apply: (patch: Patch) => void,
  onDone: OnAudited,
): Promise<boolean> {
  const start = orDamage(() => chainStart(archive, commit.number));
  let chain = start instanceof ColdframeError ? undefined : createHash('sha256').update(start);
  for (const place of commit.places()) {
    // Writing past frames that are cut off would pad the file with zeros, perhaps terabytes of them.
    if (place.offset > fstatSync(archive.descriptor).size) return false;
    let frame = wholeFrame(archive, place.offset, place.kind);
    const twin = frame ? undefined : wholeFrame(archive, twinOffset(commit, place), place.kind);
    if (twin) {
      frame = seal(unsealed(twin), place.offset);
      apply({ offset: place.offset, bytes: frame });
    }
    chain = frame && chain?.update(digestOf(frame));
    await onDone(place.length);
  }
  if (!chain) return false;
  const offset = commit.recordOffset;
  const record = { offset, bytes: seal(commit.record(chain.digest()), offset) };
  // A whole record that disagrees is evidence, and stays.
  const stored = wholeFrame(archive, offset, FrameKind.commit);
  if (!stored) apply(record);
  return !stored || Buffer.compare(stored, record.bytes) === 0;
}

function rebuildHeader(archive: Archive, apply: (patch: Patch) => void): void {
  apply({ offset: 0, bytes: encodeIdentity() });
  const { commit } = archive.last;
  const { slots } = salvageHeader(archive.descriptor);
  // An earlier commit is never passed off as the last.
  if (slots.some((slot) => slot && slot.commit > commit.number)) return;
  const last = { commit: commit.number, length: endOf(commit), copies: commit.copies };
  const [, first, second] = commit.root.earlier.at(-1) ?? [];
  const previous =
    first === undefined || second === undefined
      ? last
      : { commit: commit.number - 1, length: commit.root.start, copies: [first, second] as Range };
  for (const [number, slot] of [last, previous].entries()) {
    apply({ offset: slotOffset(commit.number - number), bytes: encodeSlot(slot) });
  }
}

/** Rebuilds catalogs from their twins, records, repair data and the header. */
export async function rebuildStructure(
  archive: Archive,
  encodeCover: CoverEncoder,
  apply: (patch: Patch) => void,
  onDone: OnAudited,
): Promise<void> {
  // Repair data made from damaged bytes would vouch for the damage.
  let wholeFrom = HEADER_BYTES;
  for (const commit of archive.commits()) {
    if (commit instanceof ColdframeError) {
      wholeFrom = Infinity;
      continue;
    }
    const whole = await rebuildCommit(archive, commit, apply, onDone);
    wholeFrom = whole ? Math.min(wholeFrom, commit.root.start) : Infinity;
    const cover = Cover.of(commit);
    if (cover && cover.from >= wholeFrom) await encodeCover(cover, apply);
  }
  rebuildHeader(archive, apply);
}
