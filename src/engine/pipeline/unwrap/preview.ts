import type { ByteSource } from '../../layout/byte-source.js';
import { InflatedSource, readContent } from '../../wrappers/content-source.js';
import { FILE_START, type Checkpoint } from '../../wrappers/gzip/segments.js';
import { bgzfContentBytes, endsAsBgzf, statedBytes } from '../../wrappers/gzip/trailers.js';
import { firstBytes } from '../pack/trial.js';
import type { PlannedFile, Planner } from '../plan/planner.js';
import { DiskInput } from '../scan/input.js';
import { InflatedInput } from './content-input.js';

/** The share by which deflate can make its content longer. */
const MOST_GROWTH = 0.01;
/** How many times better a whole file may compress than its start does. */
const MOST_MISJUDGED = 4;
/** A file up to this size whose trailer cannot be believed is read to its end. */
const READ_THROUGH_BYTES = 8 * 1024 * 1024;

export type GzipPlan = PlannedFile & { input: DiskInput };

export function isGzipPlan(plan: PlannedFile): plan is GzipPlan {
  return plan.format === 'gzip' && plan.input instanceof DiskInput;
}

/** How far a gzip file has been read once it has given `contentBytes`, or all that it can. */
function readUntil(file: ByteSource, contentBytes: number): Checkpoint {
  let reached = FILE_START;
  try {
    for (const { next } of readContent(file)) {
      reached = next;
      if (reached.contentOffset >= contentBytes || reached.inTail) break;
    }
  } catch (error) {
    if (reached === FILE_START) throw error;
  }
  return reached;
}

/** Whether the file's end is that of a whole gzip file with this much content. */
export function trailerFits(file: ByteSource, contentBytes: number): boolean {
  return endsAsBgzf(file) || statedBytes(file, contentBytes) === contentBytes;
}

/** The size of the content, as far as a few reads can tell. It throws if they show the file broken. */
function likelyContentBytes(file: ByteSource): number {
  const { fileOffset, contentOffset, inTail } = readUntil(file, 1);
  if (fileOffset === file.size || inTail) return contentOffset;
  if (endsAsBgzf(file)) return Math.max(contentOffset, bgzfContentBytes(file));
  const extrapolated = Math.ceil((contentOffset * file.size) / fileOffset);
  const stated = statedBytes(file, extrapolated);
  // The trailer counts only the last member, and a file that is cut off ends in any four bytes.
  const least = Math.max(contentOffset, file.size * (1 - MOST_GROWTH));
  if (stated >= least && stated <= extrapolated * MOST_MISJUDGED) return stated;
  return file.size <= READ_THROUGH_BYTES ? new InflatedSource(file).size : extrapolated;
}

/** How a gzip file's content would be planned, judged from its two ends. Undefined for other files. */
export function previewGzip(plan: PlannedFile, planner: Planner): PlannedFile | undefined {
  if (!isGzipPlan(plan)) return undefined;
  try {
    return planner.planOne(new InflatedInput(plan.input, likelyContentBytes(plan.input.probe())));
  } catch {
    // Packing says what is wrong with it.
    return undefined;
  }
}

/** The start of a plan, for a trial. The size of a gzip file's content may have been a guess. */
export function readablePart({ previewOf, ...plan }: PlannedFile, most = Infinity): PlannedFile {
  let size = Math.min(plan.input.size, most);
  try {
    if (previewOf) size = Math.min(size, readUntil(previewOf.probe(), size).contentOffset);
  } catch {
    // The trial leaves out a file that it cannot read.
  }
  return { ...plan, input: firstBytes(plan.input, size) };
}
