// What an archive holds twice, or can work out from the rest, is rebuilt without repair data.
import { createHash } from 'node:crypto';
import { ColdframeError, orDamage } from '../../base/errors.js';
import { FrameKind, digestOf, seal, unsealed, type FramePlace } from '../../frames/frame.js';
import type { Archive } from '../archive.js';
import { chainStart, type OnAudited } from '../audit.js';
import type { Commit } from '../commit.js';
import { HEADER_BYTES, encodeIdentity, encodeSlot, newestSlot, slotOffset } from '../header.js';
import { readHeader } from '../last-commit.js';
import { SalvagedCommit } from '../salvage/salvaged-commit.js';
import { Cover, endOf } from './cover.js';
import type { CoverEncoder, Patch } from './group.js';

/** Where the other copy of a catalog's frame lies. */
export function otherCopyOffset(commit: Commit, { kind, offset }: FramePlace): number | undefined {
  if (kind !== FrameKind.root && kind !== FrameKind.page) return undefined;
  const [first, second] = commit.copies;
  return offset < second ? offset + (second - first) : offset - (second - first);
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
  const { stored } = archive;
  for (const place of commit.places().slice(0, -1)) {
    // Writing past frames that are cut off would pad the file with zeros, perhaps terabytes of them.
    if (place.offset > stored.size) return false;
    let frame: Uint8Array | undefined = stored.wholeFrame(place.offset, place.kind);
    const other = frame ? undefined : otherCopyOffset(commit, place);
    const otherCopy = other && stored.wholeFrame(other, place.kind);
    if (otherCopy) {
      frame = seal(unsealed(otherCopy), place.offset);
      apply({ offset: place.offset, bytes: frame });
    }
    chain = frame && chain?.update(digestOf(frame));
    await onDone(place.length);
  }
  if (!chain) return false;
  const offset = commit.recordOffset;
  const record = { offset, bytes: seal(commit.record(chain.digest()), offset) };
  // A whole record that disagrees is evidence, and stays.
  const found = stored.wholeFrame(offset, FrameKind.commit);
  if (!found) apply(record);
  return !found || found.equals(record.bytes);
}

function rebuildHeader(archive: Archive, apply: (patch: Patch) => void): void {
  const { commit } = archive.last;
  if (commit instanceof SalvagedCommit) return;
  apply({ offset: 0, bytes: encodeIdentity(...commit.identity) });
  // An earlier commit is never passed off as the last.
  if ((newestSlot(readHeader(archive.stored))?.commit ?? 0) > commit.number) return;
  const last = { commit: commit.number, length: endOf(commit), copies: commit.copies };
  for (const [number, slot] of [last, commit.previousSlot ?? last].entries()) {
    apply({ offset: slotOffset(commit.number - number), bytes: encodeSlot(slot) });
  }
}

/** Rebuilds catalogs from their other copies, records, repair data and the header. */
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
