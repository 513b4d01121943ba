import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeNode } from '../../../src/engine/codecs/decode.js';
import { encodeAsIntegers } from '../../../src/engine/codecs/numbers/convert.js';
import { storeNode } from '../../../src/engine/codecs/store/encoder.js';
import { evenChannels } from '../../../src/engine/formats/recording.js';
import { sampleType } from '../../../src/engine/formats/reading.js';
import type { FrameNode } from '../../../src/engine/frames/node.js';
import type { SampleType } from '../../../src/engine/layout/shape.js';
import { decodedByReceiver } from '../../receiver/decoders.js';
import { expectSameBytes } from '../../support/chunk-filters.js';
import { noise } from '../../support/files.js';
import { bytesOf, patched } from '../../support/format-files.js';

const COUNTS = Array.from(noise(8192), (byte, at) => byte - 100 + (at >> 6));
const DOUBLE = sampleType('float', 64);

/** The step over its integers as they are, once both decoders have given the samples back. */
function converted(samples: ArrayBufferView, sample: SampleType, channels = 2) {
  const bytes = bytesOf(samples);
  const block = { bytes, shape: evenChannels(sample, channels), cuts: [bytes.length] };
  const { root } = encodeAsIntegers(block, (plain) => ({
    mode: 'store',
    root: storeNode(plain.bytes),
    modelBytes: 0,
    payloadBytes: 0,
  }));
  expectSameBytes(decodeNode(root), bytes);
  expectSameBytes(decodedByReceiver(root), bytes);
  return root;
}

test.each([
  ['signed', 64, false],
  ['unsigned', 64, true],
  ['float', 16, true],
] as const)('any %s words of %i bits come back', (encoding, bits, bigEndian) => {
  expect(converted(noise(8192), sampleType(encoding, bits, bigEndian)).transform).toBe('numbers');
});

test('a channel of wide stamps leaves the small numbers beside it as they are', () => {
  const values = BigInt64Array.from(
    COUNTS,
    (count, at) => BigInt(count) + (at % 2 ? 0n : BigInt(at) << 40n),
  );
  const integers = Buffer.from(converted(values, sampleType('signed', 64)).inputs[0].body);
  expect([1, 3, 1023].map((at) => integers.readInt32LE(4 * at))).toEqual(
    [1, 3, 1023].map((at) => COUNTS[at]),
  );
});

test.each<[string, (count: number) => number]>([
  ['a gain and an offset', (count) => count * 0.3 + 0.15],
  ['a divisor', (count) => (count - 24) / 200],
  ['a shift and a gain', (count) => (count + 0.5) * (6553.4 / 65_535)],
  ['microvolts as volts', (count) => (count * 0.1 + 0.05) * 1e-6],
])('the formula is found for %s', (_, formula) => {
  const { transform, body } = converted(Float64Array.from(COUNTS, formula), DOUBLE);
  expect(transform).toBe('numbers');
  expect(body.length).toBeLessThan(110);
});

test('floats on no grid, or on one that the codecs find, are left alone', () => {
  for (const formula of [
    (count: number, at: number) => Math.sin(count + at),
    (count: number) => count * 0.25,
  ])
    expect(converted(Float64Array.from(COUNTS, formula), DOUBLE).transform).toBe('store');
});

test('both decoders do the same with a harmed step', () => {
  const strays = [NaN, -0, Infinity, 0, 1e300, 0.2];
  const root = converted(
    Float64Array.from(COUNTS, (count, at) => strays[at - 30] ?? count * 0.3 + 0.15),
    DOUBLE,
  );
  expect(root.transform).toBe('numbers');
  const outcome = (decode: (node: FrameNode) => Uint8Array, body: Buffer) => {
    try {
      return Buffer.from(decode({ ...root, body })).toString('hex');
    } catch {
      return 'refused';
    }
  };
  fc.assert(
    fc.property(fc.nat(12), fc.nat(255), (at, byte) => {
      const body = patched(Buffer.from(root.body), at, [byte]);
      expect(outcome(decodeNode, body)).toBe(outcome(decodedByReceiver, body));
    }),
    { numRuns: 30 },
  );
});
