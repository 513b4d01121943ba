import type { Archive } from '../../archive/archive.js';
import type { FileEntry } from '../../archive/catalog/entry.js';
import type { Extent } from '../../archive/catalog/extent.js';
import { storedForm } from '../../archive/catalog/wrapping.js';
import type { FramesHandle } from '../../archive/frame-store.js';
import { sum } from '../../base/collections.js';
import type { ColdframeError } from '../../base/errors.js';
import type { DraftOrder, DraftOutcome } from '../../store/draft-file.js';
import type { Job } from '../job.js';

/** What became of one file. */
export interface Recovery {
  entry: FileEntry;
  recoveryMs: number;
  /** Unless this is set, all of the file's bytes came back and their SHA-256 matched. */
  damage?: ColdframeError;
  /** Of a whole file that was to be written. */
  draft?: DraftOutcome;
}

/** Where recovered files go. */
export interface RecoveryTarget {
  /** Where to write a file. Without this, files are only checked. */
  draftFor?(entry: FileEntry): DraftOrder;
  done(recovery: Recovery): void;
}

/** Whole frames gave other bytes than were packed. */
export const WRONG_HASH = 'its SHA-256 does not match';
export const WRONG_REBUILT_HASH = 'the SHA-256 of the rebuilt file does not match';

/** What decoding these files yields, before any stream is rebuilt. */
export function totalBytes(entries: FileEntry[]): number {
  return sum(entries, ({ content }) => storedForm(content).size);
}

/** A file's longest extent, which places it among the others better than a shared header does. */
export function mainExtent({ content: { extents } }: FileEntry): Extent {
  return extents.reduce((best, one) => (one[2] > best[2] ? one : best), extents[0] ?? [-1, 0, 0]);
}

export function inFrameOrder(entries: FileEntry[]): FileEntry[] {
  return entries
    .map((entry) => ({ entry, place: mainExtent(entry) }))
    .sort((a, b) => a.place[0] - b.place[0] || a.place[1] - b.place[1])
    .map(({ entry }) => entry);
}

/** Half of a worker's share of memory may hold the frames that other frames need. */
export function framesForWorkers({ frames }: Archive, job: Job): FramesHandle {
  return frames.forWorker(job.workingBytes / job.threads / 2);
}
