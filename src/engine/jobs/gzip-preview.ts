import { readContent } from '../codecs/gzip/inflated.js';
import { TRAILER_BYTES } from '../codecs/gzip/member.js';
import { FILE_START, type Checkpoint } from '../codecs/gzip/stretch.js';
import type { ByteSource } from '../layout/byte-source.js';
import { InflatedInput } from './gzip-input.js';
import { isGzipPlan } from './gzip-unwrap.js';
import type { PlannedFile, Planner } from './plan.js';

/** How far a gzip file has been read once it has given `contentBytes`, or all that it has. */
export function readUntil(file: ByteSource, contentBytes: number): Checkpoint {
  let reached = FILE_START;
  for (const { next } of readContent(file)) {
    reached = next;
    if (Math.max(reached.contentOffset, reached.fileOffset) >= contentBytes) break;
  }
  return reached;
}

/** The size that the last member states, unless the file's start shows that there must be more. */
function likelyContentBytes(file: ByteSource): number {
  const { fileOffset, contentOffset } = readUntil(file, 1);
  if (fileOffset === file.size) return contentOffset;
  const stated = Buffer.from(file.read(file.size - TRAILER_BYTES, TRAILER_BYTES)).readUInt32LE(4);
  if (stated >= Math.max(file.size, contentOffset)) return stated;
  return Math.ceil((contentOffset * file.size) / fileOffset);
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
