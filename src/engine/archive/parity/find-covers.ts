import { fstatSync } from 'node:fs';
import { ColdframeError } from '../../errors.js';
import type { Archive } from '../archive.js';
import { FrameKind } from '../frame.js';
import { readFrame, scanBackwards } from '../frame-reader.js';
import { HEADER_BYTES, decodeHeader, type Header } from '../header.js';
import { LIMITS } from '../limits.js';
import { Cover } from './cover.js';
import { salvageInto } from './group.js';

export function salvageHeader(descriptor: number): Header {
  const bytes = Buffer.alloc(HEADER_BYTES);
  salvageInto(descriptor, bytes, 0);
  return decodeHeader(bytes);
}

/** The archive's length by its whole slots; it is at least this long if one is damaged. */
function namedLength({ slots }: Header): number {
  return Math.max(0, ...slots.map((slot) => slot?.length ?? 0));
}

/** Where the archive ends, unless a slot is damaged: that one may have named a later commit. */
export function knownEnd(header: Header): number {
  return header.slots.includes(undefined) ? Infinity : namedLength(header);
}

/** How far the archive may reach. Without both slots, nothing in the file is surely left over. */
export function possibleEnd(descriptor: number): number {
  const header = salvageHeader(descriptor);
  return Math.max(namedLength(header), Math.min(fstatSync(descriptor).size, knownEnd(header)));
}

/** The covers that the readable commits name, newest first. */
export function listedCovers(archive: Archive): Cover[] {
  return [...archive.commits()]
    .flatMap((commit) => (commit instanceof ColdframeError ? [] : (Cover.of(commit) ?? [])))
    .reverse();
}

function lastCoverBetween(descriptor: number, from: number, to: number): Cover | undefined {
  for (const offset of scanBackwards(descriptor, FrameKind.parity, from, to)) {
    const cover = Cover.ofFrame(readFrame(descriptor, offset, FrameKind.parity), offset);
    if (cover) return cover;
  }
  return undefined;
}

function scannedCovers(descriptor: number): Cover[] {
  const header = salvageHeader(descriptor);
  const end = Math.min(fstatSync(descriptor).size, knownEnd(header));
  // A file that shows no sign of being an archive is given up on quickly.
  const floor = header.hasMagic || namedLength(header) > 0 ? 0 : end - LIMITS.frameBytes;
  const covers: Cover[] = [];
  let cover = lastCoverBetween(descriptor, Math.max(0, floor), end);
  for (; cover; cover = lastCoverBetween(descriptor, 0, cover.from)) covers.push(cover);
  return covers;
}

/** The covers that a damaged archive has left, newest first. A scan finds those of lost commits. */
export function findCovers(descriptor: number, archive?: Archive): Cover[] {
  // A catalog may claim terabytes that are not there.
  const { size } = fstatSync(descriptor);
  const listed = archive ? listedCovers(archive).filter(({ to }) => to < size) : [];
  const noneLost =
    archive?.last.damage.length === 0 &&
    ![...archive.commits()].some((commit) => commit instanceof ColdframeError);
  if (noneLost) return listed;
  const byEnd = new Map([...scannedCovers(descriptor), ...listed].map((one) => [one.to, one]));
  return [...byEnd.values()].sort((a, b) => b.to - a.to);
}
