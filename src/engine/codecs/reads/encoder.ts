import { addon } from '../../base/addon.js';
import { makeNode, treeBodyBytes, type Transform } from '../../frames/node.js';
import type { ReadsShape } from '../../layout/shape.js';
import type { Encoder } from '../encoder.js';
import { zstdNode } from '../zstd/encoder.js';

/** In the order of their numbers in a frame. */
const SYNTAXES: readonly ReadsShape['syntax'][] = ['fastq', 'sam', 'bam'];
const NOTHING = new Uint8Array(0);

interface ReadsFunctions {
  /** `rest` is the bytes that belong to no whole record. */
  readsEncode(block: Uint8Array, syntax: number): { body: Uint8Array; rest: Uint8Array };
  readsDecode(body: Uint8Array, rest: Uint8Array, output: Uint8Array): void;
}

export const readsTransform: Transform = {
  name: 'reads',
  version: 1,
  decode(body, [rest = NOTHING, ...others], output) {
    if (others.length > 0) throw new RangeError('it has too many inputs');
    addon<ReadsFunctions>().readsDecode(body, rest, output);
  },
};

export const readsEncoder: Encoder = {
  mode: 'reads',
  accepts: (shape) => shape.kind === 'reads',
  encode({ bytes, shape }) {
    if (shape.kind !== 'reads') throw new TypeError('The reads codec takes reads only');
    const { body, rest } = addon<ReadsFunctions>().readsEncode(
      bytes,
      SYNTAXES.indexOf(shape.syntax),
    );
    const root = makeNode(
      readsTransform,
      bytes.length,
      body,
      rest.length > 0 ? [zstdNode(rest)] : [],
    );
    return { mode: 'reads', root, modelBytes: 0, payloadBytes: treeBodyBytes(root) };
  },
};
