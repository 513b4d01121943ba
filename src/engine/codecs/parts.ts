// For steps that take a block apart, and have each part coded as a block of its own.
import { sum } from '../base/collections.js';
import { treeBodyBytes, type FrameNode } from '../frames/node.js';
import { cutIntoBlocks } from '../layout/blocks.js';
import type { Shape } from '../layout/shape.js';
import type { Block, Selection } from './encoder.js';

export type EncodePart = (block: Block) => Selection;

/** An encoder's result lasts only until its next call. */
function keptCopy(node: FrameNode): FrameNode {
  return { ...node, body: new Uint8Array(node.body), inputs: node.inputs.map(keptCopy) };
}

/** `content` starts where its buffer does, and may be longer than a block. */
export function encodeParts(content: Uint8Array, shape: Shape, encode: EncodePart): Selection[] {
  return Array.from(cutIntoBlocks({ offset: 0, length: content.length, shape }), (part) => {
    const own = content.subarray(part.offset, part.offset + part.length);
    // The codecs want a block to start where its buffer does.
    const aligned = part.offset > 0 ? new Uint8Array(own) : own;
    const coded = encode({ bytes: aligned, shape: part.shape, cuts: [part.length] });
    return { ...coded, root: keptCopy(coded.root) };
  });
}

/** The first part gives the whole its mode. */
export function selectionOfParts(root: FrameNode, parts: Selection[]): Selection {
  const { mode, reason, scores } = parts[0] as Selection;
  const modelBytes = sum(parts, (one) => one.modelBytes);
  return { mode, reason, scores, root, modelBytes, payloadBytes: treeBodyBytes(root) - modelBytes };
}
