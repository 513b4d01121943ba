// What worker threads do for range reads.
import type { Extent } from '../../archive/catalog/extent.js';
import { FrameStore, sourceOfExtents, type FramesHandle } from '../../archive/frame-store.js';
import { addon } from '../../base/addon.js';
import { transformOf } from '../../codecs/decode.js';
import { defineTask } from '../../runtime/task.js';
import { rebuildSegment } from '../../wrappers/recipe.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import type { SegmentWork } from '../../wrappers/window-cutter.js';

interface FrameRequest {
  frames: FramesHandle;
  frame: number;
}

export const loadCodecsTask = defineTask('loadCodecs', (_: null) => void addon());

/** The result lies in `buffer` if it fits there. */
export const decodeWholeTask = defineTask(
  'decodeWhole',
  ({ frames, frame, buffer }: FrameRequest & { buffer: Uint8Array }) =>
    FrameStore.of(frames).decodeInto(frame, buffer),
);

/** Whether a range of the frame costs much less than all of it, as where chunks must be rebuilt. */
export const isPiecewiseTask = defineTask(
  'isPiecewise',
  ({ frames, frame }: FrameRequest) =>
    transformOf(FrameStore.of(frames).parseBriefly(frame).root).open !== undefined,
);

export const decodeExtentTask = defineTask(
  'decodeExtent',
  ({ frames, extent }: { frames: FramesHandle; extent: Extent }) => {
    const source = sourceOfExtents([extent], (frame) => FrameStore.of(frames).source(frame));
    return source.read(0, source.size);
  },
);

export const rebuildTask = defineTask(
  'rebuild',
  ({ wrapper, recipe, window }: SegmentWork & { wrapper: string }) =>
    rebuildSegment(wrapperNamed(wrapper), recipe, window),
  ({ buffer }) => [buffer],
);

export const TREE_TASKS = [
  loadCodecsTask,
  decodeWholeTask,
  isPiecewiseTask,
  decodeExtentTask,
  rebuildTask,
];
