import type { ByteSource } from '../../layout/byte-source.js';
import { ContentSource, readContent } from '../../wrappers/content-source.js';
import { wrapperOfFormat } from '../../wrappers/registry.js';
import { FILE_START, type Checkpoint, type Wrapper } from '../../wrappers/wrapper.js';
import type { PlannedFile } from '../plan/planned-file.js';
import type { Planner } from '../plan/planner.js';
import { DiskInput, firstBytes } from '../scan/input.js';
import { ContentInput } from './content-input.js';

/** The share by which compressing can make its content longer. */
const MOST_GROWTH = 0.01;
/** How many times better a whole file may compress than its start does. */
const MOST_MISJUDGED = 4;
/** A file up to this size whose trailer cannot be believed is read to its end. */
const READ_THROUGH_BYTES = 8 * 1024 * 1024;

export type WrappedPlan = PlannedFile & { input: DiskInput; wrapper: Wrapper };

/** The plan with its wrapper, if it is that of a wrapped file on disk. */
export function asWrapped(plan: PlannedFile): WrappedPlan | undefined {
  const [wrapper, { input }] = [wrapperOfFormat(plan.format), plan];
  return wrapper && input instanceof DiskInput ? { ...plan, input, wrapper } : undefined;
}

/** How far a wrapped file has been read once it has given `contentBytes`, or all that it can. */
function readUntil(wrapper: Wrapper, file: ByteSource, contentBytes: number): Checkpoint {
  let reached = FILE_START;
  try {
    for (const { next } of readContent(wrapper, file)) {
      reached = next;
      if (reached.contentOffset >= contentBytes || reached.inTail) break;
    }
  } catch (error) {
    if (reached === FILE_START) throw error;
  }
  return reached;
}

/** The size of the content, as far as a few reads can tell. It throws if they show the file broken. */
function likelyContentBytes(wrapper: Wrapper, file: ByteSource): number {
  const { fileOffset, contentOffset, inTail } = readUntil(wrapper, file, 1);
  if (fileOffset === file.size || inTail) return contentOffset;
  const extrapolated = Math.ceil((contentOffset * file.size) / fileOffset);
  const { bytes: stated, isSure } = wrapper.statedSize(file, extrapolated);
  if (isSure) return Math.max(contentOffset, stated);
  const least = Math.max(contentOffset, file.size * (1 - MOST_GROWTH));
  if (stated >= least && stated <= extrapolated * MOST_MISJUDGED) return stated;
  return file.size <= READ_THROUGH_BYTES ? new ContentSource(wrapper, file).size : extrapolated;
}

/** How a wrapped file's content would be planned, judged from its two ends. Undefined for other files. */
export function previewContent(plan: PlannedFile, planner: Planner): PlannedFile | undefined {
  const wrapped = asWrapped(plan);
  if (!wrapped) return undefined;
  const { input, wrapper } = wrapped;
  try {
    return planner.planOne(
      new ContentInput(input, wrapper, likelyContentBytes(wrapper, input.probe())),
    );
  } catch {
    // Packing says what is wrong with it.
    return undefined;
  }
}

/** The start of a plan, for a trial. The size of a wrapped file's content may have been a guess. */
export function readablePart(plan: PlannedFile, most = Infinity): PlannedFile {
  const { input } = plan;
  let size = Math.min(input.size, most);
  try {
    if (input instanceof ContentInput)
      size = Math.min(size, readUntil(input.wrapper, input.file.probe(), size).contentOffset);
  } catch {
    // The trial leaves out a file that it cannot read.
  }
  return { ...plan, input: firstBytes(input, size) };
}
