import fc from 'fast-check';
import { afterEach, describe, expect, it } from 'vitest';
import { addon } from '../../../src/engine/base/addon.js';
import { decodeNode } from '../../../src/engine/codecs/decode.js';
import { volumeEncoder } from '../../../src/engine/codecs/volume/encoder.js';
import { zstdNode } from '../../../src/engine/codecs/zstd/encoder.js';
import { BLOCK_BYTES, unitBytes, type VolumeShape } from '../../../src/engine/layout/shape.js';
import { INT16, PACKED, wholeByteTypes } from '../../support/sample-types.js';

const shapes = fc.record({
  kind: fc.constant('volume'),
  sample: wholeByteTypes,
  columns: fc.oneof(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max: 300 })),
  rows: fc.integer({ min: 1, max: 20 }),
  components: fc.constantFrom(1, 1, 3),
});

function grey(columns: number, rows: number): VolumeShape {
  return { kind: 'volume', sample: INT16, columns, rows, components: 1 };
}

function encode(bytes: Uint8Array, shape: VolumeShape, cuts = [bytes.length]) {
  return volumeEncoder.encode({ bytes, shape, cuts }, {});
}

/** Smooth waves that drift from slice to slice and never repeat. */
function waves(side: number, slices: number) {
  const values = Int16Array.from({ length: side * side * slices }, (_, at) => {
    const row = Math.floor(at / side);
    return 900 * Math.sin((at % side) / 23 + row / 997) * Math.cos(row / 31);
  });
  return Buffer.from(values.buffer);
}

describe('the volume codec', () => {
  const fastest = addon().activeInstructionSet();
  afterEach(() => {
    addon().useInstructionSet(fastest);
  });

  it('restores any slices, from the same frame on every instruction set', () => {
    const patterns = fc.uint8Array({ minLength: 1, maxLength: 700, size: 'max' });
    fc.assert(
      fc.property(shapes, fc.integer({ min: 1, max: 4 }), patterns, (shape, slices, pattern) => {
        const bytes = Buffer.alloc(slices * unitBytes(shape), pattern);
        const { root } = encode(bytes, shape);
        for (const name of addon().instructionSets()) {
          addon().useInstructionSet(name);
          expect(Buffer.compare(encode(bytes, shape).root.body, root.body)).toBe(0);
          expect(bytes.equals(decodeNode(root))).toBe(true);
        }
      }),
    );
  });

  it('codes a whole block far better than Zstandard, and accounts for every byte', () => {
    const bytes = waves(512, 16);
    expect(bytes.length).toBe(BLOCK_BYTES);
    const { root, modelBytes, payloadBytes, scores } = encode(bytes, grey(512, 512));
    expect(bytes.equals(decodeNode(root))).toBe(true);
    expect(root.body.length).toBeLessThan(zstdNode(bytes).body.length / 3);
    expect(modelBytes + payloadBytes).toBe(root.body.length);
    expect(scores).toEqual([{ mode: 'volume', bytes: root.body.length }]);
  });

  it('charges each file for its own slices', () => {
    const slice = waves(128, 1);
    const bytes = Buffer.concat([slice, Buffer.alloc(slice.length), slice, slice]);
    const cuts = [1, 2, 4].map((slices) => slices * slice.length);
    const { weights, payloadBytes } = encode(bytes, grey(128, 128), cuts);
    const [first = NaN, blank = NaN, rest = NaN] = weights ?? [];
    expect(blank).toBeLessThan(first / 4);
    expect((first + blank + rest) / 8 / payloadBytes).toBeCloseTo(1, 0.7);
  });

  it('takes some rows of a slice that is larger than a block', () => {
    const bytes = waves(100, 1);
    expect(bytes.equals(decodeNode(encode(bytes, grey(100, 100_000)).root))).toBe(true);
  });

  it('reports a frame of the wrong size as damage', () => {
    const { root } = encode(waves(100, 1), grey(100, 100));
    expect(() => decodeNode({ ...root, size: root.size + 1 })).toThrow(/not whole pixels/);
    expect(() => decodeNode({ ...root, size: root.size - 2 })).toThrow(/stream is damaged/);
  });

  it('leaves packed samples to another codec', () => {
    expect(volumeEncoder.accepts({ ...grey(2, 2), sample: PACKED })).toBe(false);
  });
});
