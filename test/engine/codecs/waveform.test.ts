import fc from 'fast-check';
import { afterEach, describe, expect, it } from 'vitest';
import { addon } from '../../../src/engine/base/addon.js';
import { decodeNode } from '../../../src/engine/codecs/decode.js';
import { waveformEncoder } from '../../../src/engine/codecs/waveform/encoder.js';
import { zstdNode } from '../../../src/engine/codecs/zstd/encoder.js';
import { treeBodyBytes } from '../../../src/engine/frames/node.js';
import { BLOCK_BYTES, unitBytes, type RecordingShape } from '../../../src/engine/layout/shape.js';
import { INT16, PACKED, wholeByteTypes } from '../../support/sample-types.js';

const SIGNAL = { samples: 1, opaque: false };

const shapes = fc
  .record({
    kind: fc.constant('recording'),
    sample: fc.oneof(wholeByteTypes, wholeByteTypes, fc.constant(PACKED)),
    channels: fc.array(
      fc.record({ samples: fc.constantFrom(0, 1, 1, 2, 7, 40), opaque: fc.boolean() }),
      { minLength: 1, maxLength: 6 },
    ),
  })
  .filter((shape) => waveformEncoder.accepts(shape));

function encode(bytes: Uint8Array, shape: RecordingShape) {
  return waveformEncoder.encode({ bytes, shape, cuts: [bytes.length] }, {});
}

/** A rising tone, which never repeats. */
function chirp(samples: number) {
  const values = Int16Array.from(
    { length: samples },
    (_, at) => 9000 * Math.sin(at / 50 + (at / 20000) ** 2),
  );
  return Buffer.from(values.buffer);
}

describe('the waveform codec', () => {
  const fastest = addon().activeInstructionSet();
  afterEach(() => {
    addon().useInstructionSet(fastest);
  });

  it('restores any records, from the same frame on every instruction set', () => {
    const patterns = fc.uint8Array({ minLength: 1, maxLength: 700, size: 'max' });
    fc.assert(
      fc.property(shapes, fc.nat(300), patterns, (shape, units, pattern) => {
        const bytes = Buffer.alloc(units * unitBytes(shape), pattern);
        const first = Buffer.from(encode(bytes, shape).root.body);
        for (const name of addon().instructionSets()) {
          addon().useInstructionSet(name);
          const { root } = encode(bytes, shape);
          expect(first.equals(root.body)).toBe(true);
          expect(bytes.equals(decodeNode(root))).toBe(true);
        }
      }),
    );
  });

  it('codes a whole block of signal far better than Zstandard, and accounts for every byte', () => {
    const bytes = chirp(BLOCK_BYTES / 2);
    const shape: RecordingShape = { kind: 'recording', sample: INT16, channels: [SIGNAL, SIGNAL] };
    const { root, modelBytes, payloadBytes, scores } = encode(bytes, shape);
    expect(bytes.equals(decodeNode(root))).toBe(true);
    expect(root.body.length).toBeLessThan(zstdNode(bytes).body.length / 2);
    expect(modelBytes + payloadBytes).toBe(treeBodyBytes(root));
    expect(scores).toEqual([{ mode: 'waveform', bytes: treeBodyBytes(root) }]);
  });

  it('hands annotations to Zstandard, and refuses a frame that has lost them', () => {
    const notes = Buffer.from('+0\x14\x14\0 lights off');
    const bytes = Buffer.concat(Array.from({ length: 50 }, () => [chirp(100), notes]).flat());
    const channels = [
      { samples: 100, opaque: false },
      { samples: notes.length / 2, opaque: true },
    ];
    const { root } = encode(bytes, { kind: 'recording', sample: INT16, channels });
    expect(root.inputs).toMatchObject([{ transform: 'zstd', size: 50 * notes.length }]);
    expect(bytes.equals(decodeNode(root))).toBe(true);
    expect(() => decodeNode({ ...root, inputs: [] })).toThrow(/opaque bytes do not fit/);
    expect(() => decodeNode({ ...root, size: root.size + 1 })).toThrow(/not whole records/);
  });

  it.each([
    ['annotations only', INT16, [{ samples: 30, opaque: true }]],
    ['empty records', INT16, [{ samples: 0, opaque: false }]],
    ['a record longer than a block', INT16, [{ samples: BLOCK_BYTES, opaque: false }]],
    ['too many channels', INT16, Array.from({ length: 16385 }, () => SIGNAL)],
    ['packed annotations', PACKED, [SIGNAL, { samples: 1, opaque: true }]],
  ])('leaves %s to another codec', (_name, sample, channels) => {
    expect(waveformEncoder.accepts({ kind: 'recording', sample, channels })).toBe(false);
  });
});
