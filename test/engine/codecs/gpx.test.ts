import fc from 'fast-check';
import { afterEach, describe, expect, it } from 'vitest';
import { addon } from '../../../src/engine/base/addon.js';
import { decodeNode } from '../../../src/engine/codecs/decode.js';
import type { CodecOptions } from '../../../src/engine/codecs/encoder.js';
import { GPX_MODES, gpxEncoders, type GpxMode } from '../../../src/engine/codecs/gpx/encoder.js';

function encode(mode: GpxMode, bytes: Uint8Array, options = {}, bigEndian = false) {
  const encoder = gpxEncoders.find((candidate) => candidate.mode === mode);
  if (!encoder) throw new Error(`no encoder for ${mode}`);
  const encoded = encoder.encode(
    { bytes, shape: { kind: 'words', bigEndian }, cuts: [bytes.length] },
    options,
  );
  return { ...encoded, root: { ...encoded.root, body: Buffer.from(encoded.root.body) } };
}

function words(next: (previous: number, noise: number) => number) {
  const values = new Uint16Array(200_000);
  let state = 1;
  let previous = 0;
  for (let index = 0; index < values.length; index++) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    previous = values[index] = next(previous, state >>> 16) & 0xffff;
  }
  return Buffer.from(values.buffer);
}

const suitedTo = {
  residual: words((previous, noise) => previous + 90 + (noise % 3)),
  'high-first': words((_, noise) => (noise % 200) * 257),
  'same-lane': words(
    (previous, noise) => ((noise % 8) << 8) | ((previous * 5 + 1 + (noise >> 15)) & 0xff),
  ),
};

const fastest = addon().activeInstructionSet();
afterEach(() => {
  addon().useInstructionSet(fastest);
});

describe('GPX', () => {
  it('returns any bytes in any form, and writes the same frame on each instruction set', () => {
    const options = fc.record<CodecOptions>({
      chunkBytes: fc.constantFrom(8192, 65536),
      banks: fc.constantFrom('split', 'classic'),
    });
    const source = fc
      .tuple(fc.uint8Array({ minLength: 1, maxLength: 3000, size: 'max' }), fc.nat(300_000))
      .map(([pattern, length]) => Buffer.alloc(length + 1, pattern).subarray(1));
    fc.assert(
      fc.property(
        fc.constantFrom(...GPX_MODES),
        source,
        options,
        fc.boolean(),
        (mode, bytes, form, bigEndian) => {
          const expected = encode(mode, bytes, form, bigEndian).root;
          for (const name of addon().instructionSets()) {
            addon().useInstructionSet(name);
            expect(encode(mode, bytes, form, bigEndian).root.body.equals(expected.body)).toBe(true);
            expect(bytes.equals(decodeNode(expected))).toBe(true);
          }
        },
      ),
      { numRuns: 30 },
    );
  });

  it.each(Object.entries(suitedTo))('selects %s where that is smallest', (mode, bytes) => {
    const selected = encode('gpx', bytes);
    expect(selected.mode).toBe(mode);
    expect(selected.scores).toHaveLength(3);
    for (const score of selected.scores ?? []) {
      const size = encode(score.mode as GpxMode, bytes).root.body.length;
      expect(size).toBeGreaterThanOrEqual(selected.root.body.length);
      expect(Math.abs(score.bytes / size - 1)).toBeLessThan(0.01);
    }
  });

  it('codes big-endian words as well as little-endian ones', () => {
    const swapped = Buffer.from(suitedTo.residual).swap16();
    expect(encode('gpx', swapped, {}, true).payloadBytes).toBe(
      encode('gpx', suitedTo.residual).payloadBytes,
    );
  });

  it('reports a cut frame as damage', () => {
    const { root } = encode('gpx', suitedTo.residual);
    expect(() => decodeNode({ ...root, body: root.body.subarray(0, -2) })).toThrow(
      'a gpx frame does not decode: the frame ends too early',
    );
  });
});
