import { isDeepStrictEqual } from 'node:util';
import { ColdframeError, damage, orDamage } from '../base/errors.js';
import { LIMITS } from '../frames/limits.js';
import type { Damage } from '../reports.js';
import type { ArchiveFile } from './archive-file.js';
import { readCommit, type Commit } from './commit.js';
import { HEADER_BYTES, IDENTITY_BYTES, decodeHeader, newestSlot, type Header } from './header.js';
import { findJobRecord } from './job-record.js';
import { endOf } from './parity/cover.js';
import { salvageCommit } from './salvage/salvaged-commit.js';
import { walkFrames } from './salvage/walk-frames.js';

export interface LastCommit {
  commit: Commit;
  /** The length that the file should have. */
  length: number;
  /** What was found wrong on the way to it. */
  damage: Damage[];
}

export function readHeader(file: ArchiveFile): Header {
  return decodeHeader(file.read(0, HEADER_BYTES));
}

/** Any other file is given up on after a look at both of its ends. */
export function isArchive({ drive }: ArchiveFile, header: Header): boolean {
  if (header.hasMagic || newestSlot(header)) return true;
  const { size } = drive;
  for (const from of new Set([0, Math.max(0, size - LIMITS.frameBytes)])) {
    for (const { followed } of walkFrames(drive, from, Math.min(size, from + LIMITS.frameBytes))) {
      if (followed) return true;
    }
  }
  return drive.badSectors.size > 0;
}

/** How far the archive may reach. What a job is writing, or has left unfinished, is no part of it. */
export function possibleEnd(file: ArchiveFile): number {
  const header = readHeader(file);
  const named = newestSlot(header)?.length ?? 0;
  const job = named > 0 ? findJobRecord(file, named) : undefined;
  if (job) return Math.max(named, job.start);
  if (header.slots.includes(undefined)) return Math.max(named, file.size);
  // A copy that was brought up to date by appending holds commits that its header does not name.
  const { commits, covers } = file.search();
  const ends = [
    ...commits.filter(({ recordEnd }) => recordEnd <= file.size).map(endOf),
    ...covers.map(({ end }) => end),
  ];
  return ends.reduce((most, end) => Math.max(most, end), named);
}

/** The commit that a whole header names, where nothing casts doubt on it. */
function plainLast(file: ArchiveFile, header: Header): LastCommit | undefined {
  const slot = newestSlot(header);
  if (!slot || !header.identity || header.slots.includes(undefined)) return undefined;
  const commit = orDamage(() => readCommit(file, slot.copies));
  const { size } = file;
  const job = size > slot.length ? findJobRecord(file, slot.length) : undefined;
  const endsThere = size === slot.length || (job && job.start <= slot.length);
  if (commit instanceof ColdframeError || !endsThere) return undefined;
  return { commit, length: slot.length, damage: [] };
}

function headerDamage({ identity, slots, unfinished }: Header, commit: Commit): Damage[] {
  const named = Math.max(...slots.map((slot) => slot?.commit ?? 0));
  const slotFault = unfinished
    ? 'its job did not finish'
    : slots.includes(undefined)
      ? "the header's commit slot is damaged"
      : named < commit.number &&
        `its header names commit ${named}, but commit ${commit.number} follows`;
  const length = HEADER_BYTES - IDENTITY_BYTES;
  return [
    ...(identity ? [] : [{ offset: 0, length: IDENTITY_BYTES, what: 'the header is damaged' }]),
    ...(slotFault ? [{ offset: IDENTITY_BYTES, length, what: slotFault }] : []),
  ];
}

function newestReadable(file: ArchiveFile, end: number): Commit | ColdframeError {
  const named = readHeader(file).slots.filter((slot) => !!slot);
  const found = file.search().commits.filter(({ root }) => root.start < end);
  let fault: ColdframeError | undefined;
  for (const { copies } of [...found, ...named].sort((a, b) => b.copies[0] - a.copies[0])) {
    const commit = orDamage(() => readCommit(file, copies));
    if (!(commit instanceof ColdframeError)) return commit;
    fault ??= commit;
  }
  return fault ?? damage('no copy of it was found');
}

function searchedLast(file: ArchiveFile, name: string): LastCommit {
  file.search();
  const header = readHeader(file);
  const slot = newestSlot(header);
  const end = possibleEnd(file);
  const { size } = file;
  const newest = newestReadable(file, end);
  const base = newest instanceof ColdframeError ? undefined : newest;
  const baseEnd = base ? endOf(base) : HEADER_BYTES;
  const salvaged = baseEnd < end ? salvageCommit(file, base) : undefined;
  const commit = salvaged ?? base;
  if (!commit) {
    if (header.unfinished) throw damage(`${name} was never finished, and holds no whole file.`);
    const isShort = size < (slot?.length ?? HEADER_BYTES);
    const why = isShort ? 'it is cut short' : (newest as ColdframeError).message;
    throw damage(`${name} is damaged and its catalog cannot be read: ${why}.`);
  }

  const length = Math.max(end, baseEnd);
  const found = headerDamage(header, base ?? commit);
  if (size < length) {
    const what = `it is cut short: ${length - size} bytes are missing`;
    found.push({ offset: size, length: length - size, what });
  }
  // Under a damaged slot, bytes that follow may as well be those of an unfinished job.
  const isLost = header.slots.includes(undefined) ? (slot?.length ?? 0) > baseEnd : end > baseEnd;
  if (salvaged || isLost) {
    const number = base?.number ?? 0;
    const lost = Math.max(slot?.commit ?? 0, number + 1);
    const what = salvaged
      ? `commit ${lost} has no catalog; only its files that lie before the loss are listed`
      : `commit ${lost} is lost; commit ${number} is the last that can be read`;
    found.push({ offset: baseEnd, length: length - baseEnd, what });
  }
  return { commit, length, damage: found };
}

/** Finds the newest commit that can still be read, and never passes an older one off as the last. */
export function findLastCommit(file: ArchiveFile, name: string): LastCommit {
  const header = readHeader(file);
  if (!isArchive(file, header))
    throw new ColdframeError('failed', `${name} is not a Coldframe archive.`);
  const last = plainLast(file, header) ?? searchedLast(file, name);
  const { identity } = last.commit;
  if (
    header.identity &&
    last.commit.rootBytes > 0 &&
    !isDeepStrictEqual(header.identity, identity)
  ) {
    throw damage(
      `${name} is refused: its header is of format version ${header.identity[0]}, and does not fit its catalog.`,
    );
  }
  return last;
}
