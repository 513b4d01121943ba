// Stages blocks and frames for a card, and finishes them. What is staged is plain data, since
// another thread may finish it.
import type { FrameNode } from '../frames/node.js';
import { NO_NEEDS, transformOf } from './decode.js';
import type { Block, CodecOptions, Encoded } from './encoder.js';
import type { BlockOutline, GpuCodec, Place } from './gpu-codec.js';
import { asIntegers, withConversion, type Converted } from './numbers/convert.js';
import { GPU_CODECS } from './registry.js';
import { firstEncoder } from './select.js';

export interface StagedBlock extends Pick<Converted, 'conversion'> {
  mode: string;
  outline: BlockOutline;
  slot: Place;
}

/** A step with a slot has no body. */
export interface StagedNode extends FrameNode {
  inputs: StagedNode[];
  slot?: Place;
}

/** Gives out the slots of a space, one after another. */
export class SlotSpace {
  readonly slots: Place[] = [];

  constructor(private rest: Place) {}

  add(stage: (space: Place) => number): Place | undefined {
    const length = stage(this.rest);
    if (length === 0) return undefined;
    const { region, offset } = this.rest;
    this.rest = { region, offset: offset + length, length: this.rest.length - length };
    this.slots.push({ region, offset, length });
    return this.slots.at(-1);
  }
}

export function gpuCodecOf(mode: string | null): GpuCodec | undefined {
  return GPU_CODECS.find(({ modes }) => mode !== null && modes.includes(mode));
}

function gpuCodecFor({ transform: name, version }: FrameNode): GpuCodec | undefined {
  return GPU_CODECS.find(
    ({ transform }) => transform.name === name && transform.version === version,
  );
}

/** The mode that a card would code the block in. Undoing a block's chunks is most of its work. */
export function gpuModeOf(block: Block, asked: string): string | undefined {
  const { mode } = firstEncoder(block, asked);
  return block.shape.kind !== 'chunks' && gpuCodecOf(mode) ? mode : undefined;
}

/** `mode` is what `gpuModeOf` gave. */
export function stageBlock(
  source: Block,
  mode: string,
  options: CodecOptions,
  space: SlotSpace,
): StagedBlock | undefined {
  const codec = gpuCodecOf(mode) as GpuCodec;
  const { block, conversion }: Converted = codec.takesIntegers
    ? asIntegers(source)
    : { block: source };
  const slot = space.add((rest) => codec.stageEncoding(block, rest, mode, options));
  const { bytes, shape, cuts } = block;
  return slot && { mode, outline: { length: bytes.length, shape, cuts }, slot, conversion };
}

export function finishBlock({ mode, outline, slot, conversion }: StagedBlock): Encoded {
  return withConversion((gpuCodecOf(mode) as GpuCodec).finishEncoding(outline, slot), conversion);
}

/** Stages each step that has kernels and fits. The tree must need no other frame. */
export function stageTree(node: FrameNode, space: SlotSpace): StagedNode {
  const codec = gpuCodecFor(node);
  const slot = codec && space.add((rest) => codec.stageDecoding(node, rest));
  const inputs = node.inputs.map((input) => stageTree(input, space));
  return { ...node, body: new Uint8Array(slot ? [] : node.body), inputs, slot };
}

/** As `decodeNode`, but its errors say nothing of whether the frame is damaged. */
export function finishTree(
  node: StagedNode,
  output: Uint8Array = Buffer.allocUnsafeSlow(node.size),
): Uint8Array {
  const inputs = node.inputs.map((input) => finishTree(input));
  if (node.slot) (gpuCodecFor(node) as GpuCodec).finishDecoding(node.slot, inputs, output);
  else transformOf(node).decode(node.body, inputs, output, NO_NEEDS);
  return output;
}
