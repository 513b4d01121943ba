import { fstatSync } from 'node:fs';
import { ColdframeError, damage } from '../errors.js';
import type { Damage } from '../reports.js';
import { readCommit, type Commit } from './commit.js';
import { FrameKind } from './frame.js';
import { orDamage, readStored, scanBackwards } from './frame-reader.js';
import { HEADER_BYTES, IDENTITY_BYTES, decodeHeader, type Header } from './header.js';
import { LIMITS } from './limits.js';
import { endOf } from './parity/cover.js';

export interface LastCommit {
  commit: Commit;
  /** The length that the file should have. */
  length: number;
  /** What was found wrong on the way to it. */
  damage: Damage[];
}

/** A file with neither the header nor the catalog of an archive. */
export class NotAnArchive extends ColdframeError {
  constructor(name: string) {
    super('failed', `${name} is not a Coldframe archive.`);
  }
}

function scanForCommit(descriptor: number, from: number, size: number): Commit | undefined {
  for (const offset of scanBackwards(descriptor, FrameKind.root, from, size)) {
    const commit = orDamage(() => readCommit(descriptor, [offset]));
    if (!(commit instanceof ColdframeError)) return commit;
  }
  return undefined;
}

function headerDamage({ intact, slots }: Header): Damage[] {
  const found: Damage[] = [];
  if (!intact) found.push({ offset: 0, length: IDENTITY_BYTES, what: 'the header is damaged' });
  if (slots.includes(undefined)) {
    const length = HEADER_BYTES - IDENTITY_BYTES;
    found.push({ offset: IDENTITY_BYTES, length, what: "the header's commit slot is damaged" });
  }
  return found;
}

/** Finds the newest commit that can still be read, and never passes an older one off as the last. */
export function findLastCommit(descriptor: number, name: string): LastCommit {
  const bytes = readStored(descriptor, 0, HEADER_BYTES);
  // After the header, so that a commit made in between is not taken for a file cut short.
  const { size } = fstatSync(descriptor);
  const header = decodeHeader(bytes);
  const [slot] = header.slots.filter((one) => !!one).sort((a, b) => b.commit - a.commit);

  const named = slot && orDamage(() => readCommit(descriptor, slot.copies));
  let commit = named instanceof ColdframeError ? undefined : named;
  const looksLikeArchive = header.hasMagic || slot !== undefined;
  if (!commit || header.slots.includes(undefined)) {
    // A damaged slot may have named a later commit. Any other file is given up on quickly.
    const floor = looksLikeArchive ? 0 : Math.max(0, size - LIMITS.frameBytes);
    commit = scanForCommit(descriptor, commit?.recordEnd ?? floor, size) ?? commit;
  }

  if (!commit) {
    if (!looksLikeArchive) throw new NotAnArchive(name);
    const unfinished = header.intact && bytes.subarray(IDENTITY_BYTES).every((byte) => byte === 0);
    if (unfinished && size >= HEADER_BYTES)
      throw damage(`${name} was never finished: it has no commit.`);
    const why = size < (slot?.length ?? HEADER_BYTES) ? 'it is cut short' : messageOfFault(named);
    throw damage(`${name} is damaged and its catalog cannot be read: ${why}.`);
  }
  const length = slot && slot.commit >= commit.number ? slot.length : Math.max(size, endOf(commit));
  const found = headerDamage(header);
  if (size < length) {
    const missing = length - size;
    found.push({
      offset: size,
      length: missing,
      what: `it is cut short: ${missing} bytes are missing`,
    });
  }
  if (slot && commit.number < slot.commit) {
    const what = `commit ${slot.commit} is lost; commit ${commit.number} is the last that can be read`;
    found.push({ offset: commit.recordEnd, length: slot.length - commit.recordEnd, what });
  }
  return { commit, length, damage: found };
}

function messageOfFault(fault: Commit | ColdframeError | undefined): string {
  return fault instanceof ColdframeError ? fault.message : 'no copy of it was found';
}
