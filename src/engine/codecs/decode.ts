import { ColdframeError, damage, messageOf } from '../base/errors.js';
import type { DecodeContext, FrameNode, Transform } from '../frames/node.js';
import { TRANSFORMS } from './registry.js';

export const NO_NEEDS: DecodeContext = {
  needCount: 0,
  need() {
    throw damage('a frame uses another that it does not name');
  },
};

export function transformOf(node: FrameNode): Transform {
  const found = TRANSFORMS.find(
    ({ name, version }) => name === node.transform && version === node.version,
  );
  if (found) return found;
  throw new ColdframeError(
    'failed',
    `This archive needs version ${node.version} of the codec ${JSON.stringify(node.transform)}. ` +
      'Open it with a newer Coldframe.',
  );
}

/** Runs a tree backwards into `output`, which has the root's size. */
export function decodeNode(
  node: FrameNode,
  context: DecodeContext = NO_NEEDS,
  output: Uint8Array = Buffer.allocUnsafeSlow(node.size),
): Uint8Array {
  const transform = transformOf(node);
  const inputs = node.inputs.map((input) =>
    decodeNode(input, context, context.scratch?.(input.size)),
  );
  try {
    transform.decode(node.body, inputs, output, context);
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    throw damage(`a ${node.transform} frame does not decode: ${messageOf(error)}`, error);
  }
  return output;
}
