// A codec's own work on one block, with no file, hash or check around it.
import { asBuffer } from '../../base/bytes.js';
import { NO_NEEDS, decodeNode } from '../../codecs/decode.js';
import type { Block } from '../../codecs/encoder.js';
import type { Place } from '../../codecs/gpu-codec.js';
import { finishBlock, finishTree, stageTree, type StagedNode } from '../../codecs/offload.js';
import { firstEncoder } from '../../codecs/select.js';
import type { FrameNode } from '../../frames/node.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { defineTask } from '../../runtime/task.js';
import { stagedIn, type BlockHelp, type Help } from './stage-tasks.js';

/** A block, and what the CPU codes it to. Both lie in shared memory. */
export interface Trial {
  block: Block;
  mode: string;
  root: FrameNode;
}

function isSameTree(a: FrameNode, b: FrameNode | undefined): boolean {
  if (a.inputs.length !== b?.inputs.length || !asBuffer(a.body).equals(b.body)) return false;
  return a.inputs.every((input, index) => isSameTree(input, b.inputs[index]));
}

let output: Buffer | undefined;

/** These two return whether the bytes were the right ones. */
export const trialEncodeTask = defineTask(
  'trialEncode',
  ({ block, mode, root, fromGpu }: Trial & { fromGpu?: BlockHelp }): boolean => {
    const coded = fromGpu
      ? finishBlock(fromGpu.content)
      : firstEncoder(block, mode).encode(block, {});
    return isSameTree(coded.root, root);
  },
);

export const trialDecodeTask = defineTask(
  'trialDecode',
  ({ block, root, fromGpu }: Trial & { fromGpu?: Help<StagedNode> }): boolean => {
    const into = (output ??= Buffer.allocUnsafeSlow(BLOCK_BYTES)).subarray(0, root.size).fill(0);
    if (fromGpu) finishTree(fromGpu.content, into);
    else decodeNode(root, NO_NEEDS, into);
    return into.equals(block.bytes);
  },
);

export const stageTrialTask = defineTask(
  'stageTrial',
  ({ root, space }: { root: FrameNode; space: Place }) =>
    stagedIn(space, (slots) => [stageTree(root, slots), root.size]),
);

export const BENCHMARK_TASKS = [trialEncodeTask, trialDecodeTask, stageTrialTask];
