import { gzipSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sha256 } from '../../../../src/engine/base/bytes.js';
import { gzipFilter } from '../../../../src/engine/wrappers/deflate/filters.js';
import { deflate } from '../../../../src/engine/wrappers/gzip/native.js';
import * as receiver from '../../../../src/receiver/filters/deflate.js';
import { rebuildBlocks } from '../../../../src/receiver/gzip/script.js';
import { isInstalled, tool, zlib, type Compressor } from '../../../support/compressors.js';
import { noise } from '../../../support/files.js';
import { joined } from '../../../support/format-files.js';
import { genome, scan } from '../../../support/gzip-files.js';

const prose = Array.from({ length: 900 }, (_, line) => `line ${line ** 3} of ${line % 17}\n`);
const MIXED = joined(
  scan(5),
  Buffer.alloc(5000),
  genome(25_000),
  noise(9000),
  prose.join(''),
  noise(9000).subarray(4000, 5000),
  scan(1),
);
const MOST = 2 * MIXED.length;
/** A header, and a few bytes for each block and for the odd correction. */
const EXACT = 110;

function rebuilt(script: Uint8Array, window: Buffer, historyBytes = 0) {
  const room = Buffer.alloc(MOST);
  return room.subarray(0, deflate().rebuildDeflateRun(script, { window, historyBytes }, room));
}

function recipeOf(stored: Buffer, earlier?: Uint8Array) {
  const { content, recipe } = gzipFilter.unwrap(stored, [], MOST, earlier);
  expect(stored.equals(gzipFilter.rebuild(content, [], recipe, MOST))).toBe(true);
  return Buffer.from(recipe);
}

describe('streams of real writers (each skipped where it is not installed)', () => {
  type Case = [command: string, settings: string, Compressor, mostBytes: number];
  const run = (command: string, settings: string, mostBytes = EXACT): Case => [
    command,
    settings,
    tool(command, '-c', ...settings.split(' ')),
    mostBytes,
  ];
  const cases: Case[] = [
    ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((level) => run('libdeflate-gzip', `-${level}`)),
    run('libdeflate-gzip', '-12', MIXED.length / 15),
    run('igzip', '-0', 2 * EXACT),
    run('igzip', '-1'),
    run('igzip', '-2'),
    run('igzip', '-3', MIXED.length / 50),
    run('pigz', '-6 -b 32'),
    run('pigz', '-1 -b 32 -p 2'),
    run('pigz', '-9 -b 32 -i'),
    ...[1, 4, 6, 9].map((level): Case => [
      'node',
      `level ${level}`,
      (bytes) => gzipSync(bytes, { level }),
      EXACT,
    ]),
    ['node', 'a small window', (bytes) => gzipSync(bytes, { windowBits: 11 }), EXACT],
    ['python3', 'memLevel 6', zlib(6, 6), EXACT],
    ...[1, 2, 3, 4].map((way): Case => ['python3', `strategy ${way}`, zlib(6, 8, way), EXACT]),
  ];

  for (const [command, settings, compress, mostBytes] of cases) {
    it.skipIf(!isInstalled(command))(`${command}, ${settings}`, () => {
      const stored = compress(MIXED);
      const recipe = recipeOf(stored);
      expect(recipe.length).toBeLessThan(mostBytes);
      expect(receiver.gzip(MIXED, [], recipe, MOST).equals(stored)).toBe(true);
    });
  }
});

// Debian 12 has no zlib-ng. These are the starts of the SHA-256 of its streams, from version 2.3.3.
it.each([
  [2, '1202100f0000000000000280800102808001028080010a0000', 'b39b7c690e293b05'],
  [3, '1203100f0000000000000280800102808001028080010a0000', '36dbf2803237d56f'],
  [4, '1204100f0000000000000280800102808001028080010a0000', '1eded580702ad79f'],
  [5, '1205100f0000000000000280800102808001028080010a0000', 'ef5d9eead809a600'],
  [6, '1206100f0000000000000280800102808001028080010a0000', '42b3d9cd8b2faaf1'],
  [7, '1207100f0000000000000280800102808001028080010a0000', '07c069d9ec15e9e5'],
  [8, '1208100f0000000000000280800102808001028080010a0000', 'e2015c273aa2eaf0'],
])('scripts without corrections give what zlib-ng wrote at level %i', (_, script, digest) => {
  const stream = rebuilt(Buffer.from(script, 'hex'), MIXED);
  expect(sha256(stream).toString('hex', 0, 8)).toBe(digest);
});

describe('any model', () => {
  const model = fc
    .tuple(
      fc.integer({ min: 16, max: 20 }),
      fc.integer({ min: 1, max: 9 }),
      fc.constantFrom(8, 13, 15, 16),
      fc.constantFrom(10, 15, 15),
      fc.constantFrom(0, 0, 0, 1, 2, 3, 4, 8, 16, 32),
    )
    .map(([writer, level, ...rest]) => [
      writer,
      writer === 20 ? [0, 1, 3][level % 3]! : level,
      ...rest,
    ]);
  const part = fc
    .tuple(fc.nat(MIXED.length - 3000), fc.integer({ min: 3000, max: 25_000 }))
    .map(([start, length]) => MIXED.subarray(start, start + length));
  const lastHead = fc.constantFrom(9, 10, 12, 13, 14);

  it('gives the same valid stream in the engine and the receiver', () => {
    fc.assert(
      fc.property(model, part, fc.nat(1000), lastHead, (settings, window, history, head) => {
        const script = Buffer.of(...settings, 0, 0, 0, 0, 0, 0, 30, 0, 2, 6, head, 0, 0);
        const stream = rebuilt(script, window, history);
        expect(rebuildBlocks(script, window, history).equals(stream)).toBe(true);
        const inflated = inflateRawSync(stream, { dictionary: window.subarray(0, history) });
        expect(inflated.equals(window.subarray(history))).toBe(true);
      }),
      { numRuns: 60, seed: 1 },
    );
  });

  it('can be corrected to give the stream of another', () => {
    let corrected = 0;
    fc.assert(
      fc.property(model, model, part, (real, wrong, window) => {
        const blocks = rebuilt(Buffer.of(...real, 0, 0, 0, 0, 0, 10, 0, 0), window);
        const run = { blocks, startBit: 0, endBit: 8 * blocks.length, window, historyBytes: 0 };
        // After so many failed searches, the wrong model is nearly always kept.
        const script = Buffer.from(deflate().writeDeflateScript(run, Buffer.of(...wrong, 8, 0)));
        corrected += Number(script.length > EXACT);
        expect(rebuilt(script, window).equals(blocks)).toBe(true);
        expect(rebuildBlocks(script, window, 0).equals(blocks)).toBe(true);
      }),
      { numRuns: 50, seed: 2 },
    );
    expect(corrected).toBeGreaterThan(30);
  });
});

it('finds the writer of a chunk whose neighbour had another', () => {
  const earlier = recipeOf(gzipSync(MIXED, { level: 1 }));
  expect(recipeOf(gzipSync(MIXED, { level: 7 }), earlier).length).toBeLessThan(EXACT);
});
