import { readContent } from '../codecs/gzip/inflated.js';
import { TRAILER_BYTES } from '../codecs/gzip/member.js';
import { FILE_START, type Checkpoint } from '../codecs/gzip/stretch.js';
import type { ByteSource } from '../layout/byte-source.js';
import type { PathText } from '../reports.js';
import { InflatedInput } from './gzip-input.js';
import { DiskInput } from './input.js';
import type { Job } from './job.js';
import { inCodingOrder, type PlannedFile, type Planner } from './plan.js';
import { firstBytes } from './trial.js';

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

/** The size that the last member states, unless the file's start shows that there must be more. */
export function likelyContentBytes(file: ByteSource): number {
  const { fileOffset, contentOffset, inTail } = readUntil(file, 1);
  if (fileOffset === file.size || inTail) return contentOffset;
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

/** A part of a trial's sample, and how much of a file on disk it stands for. */
export interface SampledContent {
  plan: PlannedFile;
  gzipBytes: number;
}

/** Lets a trial code the content of gzip files without reading all of them first. */
export class GzipPreviews {
  /** The gzip files that were looked into, by path. */
  readonly files = new Map<PathText, DiskInput>();

  constructor(private readonly planner: Planner) {}

  /** The plans, with the content of each readable gzip file in its place. */
  async lookInside(plans: PlannedFile[], job: Job): Promise<PlannedFile[]> {
    const inside: PlannedFile[] = [];
    for (const plan of plans) {
      const content = previewGzip(plan, this.planner);
      if (content && isGzipPlan(plan)) this.files.set(plan.input.attributes.path, plan.input);
      inside.push(content ?? plan);
      await job.advance();
    }
    return inCodingOrder(inside);
  }

  /** A content's size was a guess, so a sample of it is cut to what is really there. */
  measure(plan: PlannedFile): SampledContent {
    const { input } = plan;
    const file = this.files.get(input.attributes.path);
    if (!file) return { plan, gzipBytes: input.size };
    const { fileOffset, contentOffset } = readUntil(file.probe(), input.size);
    const size = Math.min(contentOffset, input.size);
    const gzipBytes = size < contentOffset ? (fileOffset * size) / contentOffset : fileOffset;
    return { plan: { ...plan, input: firstBytes(input, size) }, gzipBytes };
  }
}
