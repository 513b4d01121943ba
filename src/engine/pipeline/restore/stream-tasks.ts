// The steps of a long file's recovery, which several threads share.
import { FrameStore, type FramesHandle } from '../../archive/frame-store.js';
import { defineTask } from '../../runtime/task.js';
import { writeParts } from '../../store/draft-file.js';
import { rebuildSegment } from '../../wrappers/recipe.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import type { SegmentWork } from '../../wrappers/window-cutter.js';
import type { FramesHelp } from '../gpu/stage-tasks.js';
import { decodeTimed, type DecodedFrame } from './decoded-frames.js';

export interface DecodeRequest {
  frames: FramesHandle;
  frame: number;
  /** In shared memory. */
  buffer: Uint8Array;
  fromGpu?: FramesHelp;
}

export const decodeFrameTask = defineTask(
  'decodeFrame',
  ({ frames, frame, buffer, fromGpu }: DecodeRequest) =>
    decodeTimed(FrameStore.of(frames), frame, buffer, fromGpu),
);

export const rebuildSegmentTask = defineTask(
  'rebuildSegment',
  ({ wrapper, recipe, window }: SegmentWork & { wrapper: string }): DecodedFrame => {
    const started = performance.now();
    const bytes = rebuildSegment(wrapperNamed(wrapper), recipe, window);
    return { bytes, recoveryMs: performance.now() - started };
  },
);

export const writePartsTask = defineTask('writeParts', writeParts);
