import { copyBytes } from '../../base/bytes.js';
import { damage } from '../../base/errors.js';
import { makeNode, type FrameNode, type Transform } from '../../frames/node.js';
import type { Encoder } from '../encoder.js';

export const storeTransform: Transform = {
  name: 'store',
  version: 1,
  decode(body, _inputs, output) {
    if (body.length !== output.length) throw damage('stored bytes have the wrong length');
    copyBytes(body, output);
  },
};

export function storeNode(bytes: Uint8Array): FrameNode {
  return makeNode(storeTransform, bytes.length, bytes);
}

export const storeEncoder: Encoder = {
  mode: 'store',
  accepts: () => true,
  encode: ({ bytes }) => ({
    mode: 'store',
    root: storeNode(bytes),
    modelBytes: 0,
    payloadBytes: bytes.length,
  }),
};
