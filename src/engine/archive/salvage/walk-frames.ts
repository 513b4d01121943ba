// Finds frames by their sync marks, with no help from a catalog.
import { PREFIX_BYTES, SYNC_MARK, readPrefix } from '../../frames/frame.js';
import type { DriveFile } from '../drive-file.js';

const SCAN_BYTES = 64 * 1024;

/** What starts like a frame. Its digest has not been checked. */
export interface Sighting {
  /** Where it lies in the file now. */
  at: number;
  kind: number;
  length: number;
  /** Whether another frame, or the file's end, comes where its length says. */
  followed: boolean;
}

export function isFollowed(drive: DriveFile, end: number): boolean {
  return drive.read(end, SYNC_MARK.length).equals(SYNC_MARK) || end === drive.size;
}

function nextMark(drive: DriveFile, from: number, to: number): number {
  for (let start = from; start < to; start += SCAN_BYTES) {
    const window = drive.read(start, Math.min(SCAN_BYTES, to - start) + SYNC_MARK.length);
    const at = window.indexOf(SYNC_MARK);
    if (at >= 0) return start + at;
  }
  return to;
}

/** Steps from frame to frame, and scans only where that fails. So a large file is hardly read. */
export function* walkFrames(drive: DriveFile, from = 0, to = drive.size): Generator<Sighting> {
  for (let at = nextMark(drive, from, to); at < to;) {
    const prefix = readPrefix(drive.read(at, PREFIX_BYTES));
    const followed = prefix !== undefined && isFollowed(drive, at + prefix.length);
    if (prefix) yield { at, ...prefix, followed };
    at = followed ? at + prefix.length : nextMark(drive, at + 1, to);
  }
}

/** The places between two offsets where a frame of this kind may start, last first. */
export function* marksBackwards(
  drive: DriveFile,
  kind: number,
  from: number,
  to: number,
): Generator<number> {
  const mark = Buffer.concat([SYNC_MARK, Buffer.of(kind)]);
  for (let end = to; end > from; end -= SCAN_BYTES) {
    const start = Math.max(from, end - SCAN_BYTES);
    const window = drive.read(start, end - start + mark.length - 1);
    for (let at = window.lastIndexOf(mark); at >= 0; at = window.lastIndexOf(mark, at - 1)) {
      yield start + at;
      if (at === 0) break;
    }
  }
}
