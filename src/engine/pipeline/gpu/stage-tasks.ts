// A pool thread's work before a card's. Whatever goes wrong here is left for the CPU to meet and name.
import { FrameStore, type FramesHandle } from '../../archive/frame-store.js';
import type { Block, CodecOptions } from '../../codecs/encoder.js';
import type { Place } from '../../codecs/gpu-codec.js';
import {
  SlotSpace,
  stageBlock,
  stageTree,
  type StagedBlock,
  type StagedNode,
} from '../../codecs/offload.js';
import { defineTask } from '../../runtime/task.js';
import type { Staged } from './block-queue.js';

export interface Help<Content> extends Staged {
  content: Content;
  /** The bytes that the card codes or recovers. */
  sourceBytes: number;
}

export type BlockHelp = Help<StagedBlock>;
export type FramesHelp = Help<Map<number, StagedNode>>;

export function stagedIn<Content>(
  place: Place,
  stage: (space: SlotSpace) => [content: Content | undefined, sourceBytes: number],
): Help<Content> | undefined {
  const started = performance.now();
  const space = new SlotSpace(place);
  try {
    const [content, sourceBytes] = stage(space);
    if (!content || space.slots.length === 0) return undefined;
    return { content, sourceBytes, slots: space.slots, ms: performance.now() - started };
  } catch {
    return undefined;
  }
}

export const stageBlockTask = defineTask(
  'stageBlock',
  (request: { block: Block; mode: string; options: CodecOptions; space: Place }) => {
    const { block, mode, options } = request;
    return stagedIn(request.space, (space) => [
      stageBlock(block, mode, options, space),
      block.bytes.length,
    ]);
  },
);

export const stageFramesTask = defineTask(
  'stageFrames',
  (request: { frames: FramesHandle; numbers: number[]; space: Place }): FramesHelp | undefined =>
    stagedIn(request.space, (space) => {
      const trees = new Map<number, StagedNode>();
      let sourceBytes = 0;
      for (const number of request.numbers) {
        const { root, needs } = FrameStore.of(request.frames).parseBriefly(number);
        const before = space.slots.length;
        const tree = needs.length === 0 && stageTree(root, space);
        if (!tree || space.slots.length === before) continue;
        trees.set(number, tree);
        sourceBytes += root.size;
      }
      return [trees, sourceBytes];
    }),
);
