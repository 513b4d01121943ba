import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decimalsAddon, decimalsTransform } from '../../../src/engine/codecs/decimals/transform.js';
import { decodeNode } from '../../../src/engine/codecs/decode.js';
import { recordsTransform } from '../../../src/engine/codecs/records/records.js';
import { storeNode } from '../../../src/engine/codecs/store/encoder.js';
import { makeNode, type FrameNode } from '../../../src/engine/frames/node.js';
import { decodedByReceiver } from '../../receiver/decoders.js';
import { noise } from '../../support/files.js';
import { patched } from '../../support/format-files.js';

const PIECES =
  '0|1|25|007|2147483648|99999999999999999999|-|.|,|e+|E-|e-300| |   |\n|\0|\x08|NaN|x';
const TABLE = 'time a b\n0.5  -1.25 1.50e-03\n1    12.00 2.25e+00\n1.5    NaN 7.00e-01\n';

function stepOf(text: string, columns: number, point = '.') {
  const bytes = Buffer.from(text, 'latin1');
  const { skeleton, integers } = decimalsAddon().splitDecimals(bytes, columns, point.charCodeAt(0));
  const inputs = [storeNode(skeleton), storeNode(integers)];
  return makeNode(decimalsTransform, bytes.length, new Uint8Array(), inputs);
}

/** What each decoder makes of a step. */
function outcomes(node: FrameNode) {
  return [decodeNode, decodedByReceiver].map((decode) => {
    try {
      return Buffer.from(decode(node)).toString('latin1');
    } catch {
      return undefined;
    }
  });
}

test('any text comes back from both decoders', () => {
  const texts = fc.array(fc.constantFrom(...PIECES.split('|')), {
    minLength: 1,
    maxLength: 80,
    size: 'max',
  });
  fc.assert(
    fc.property(texts, fc.nat(2), fc.constantFrom('.', ','), (pieces, columns, point) => {
      const text = pieces.join('');
      expect(outcomes(stepOf(text, columns, point))).toEqual([text, text]);
    }),
    { numRuns: 300 },
  );
});

test('each column has a scale of its own, and a missing value repeats the one above', () => {
  const { body } = stepOf('t a\n0.5 -1.25\n1.5 NaN\n2.5 12.00\nend 1\n', 2).inputs[1];
  expect([...new Int32Array(new Uint8Array(body).buffer)]).toEqual([5, -125, 15, -125, 25, 1200]);
});

test('both decoders do the same with a harmed skeleton', () => {
  const root = stepOf(TABLE, 3);
  const [skeleton, integers] = root.inputs;
  fc.assert(
    fc.property(fc.nat(skeleton.size - 1), fc.nat(12), fc.nat(4), (at, byte, growth) => {
      const inputs = [storeNode(patched(Buffer.from(skeleton.body), at, [byte])), integers];
      const [engine, receiver] = outcomes({ ...root, size: root.size + growth - 2, inputs });
      expect(engine).toBe(receiver);
    }),
    { numRuns: 500 },
  );
});

test('a list of very many fields is refused before it is read', () => {
  const body = Buffer.alloc(60_000_000);
  expect(() => decodeNode(makeNode(recordsTransform, 1, body))).toThrow('too many fields');
});

test('both decoders do the same with a harmed list of fields', () => {
  const body = Buffer.of(1, 0, 0, 0, 1, 4, 0, 0, 0, 0, 2, 0, 0, 0, 1);
  const root = makeNode(recordsTransform, 21, body, [storeNode(noise(12)), storeNode(noise(9))]);
  expect(outcomes(root)[0]).toHaveLength(21);
  for (let at = 0; at < body.length; at++)
    for (const byte of [0, 1, 2, 255]) {
      const [engine, receiver] = outcomes({ ...root, body: patched(body, at, [byte]) });
      expect(engine).toBe(receiver);
    }
});
