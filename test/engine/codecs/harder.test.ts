import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { decodeNode } from '../../../src/engine/codecs/decode.js';
import { encodeBlock } from '../../../src/engine/codecs/select.js';
import { brotliNode } from '../../../src/engine/codecs/zstd/brotli.js';
import { treeBodyBytes } from '../../../src/engine/frames/node.js';
import { evenChannels } from '../../../src/engine/formats/recording.js';
import { sampleType } from '../../../src/engine/formats/reading.js';
import { estimate, pack } from '../../../src/engine/index.js';
import { BYTES, type Shape } from '../../../src/engine/layout/shape.js';
import { allowanceOf, effortFor } from '../../../src/engine/pipeline/pack/effort.js';
import type { PlannedFile } from '../../../src/engine/pipeline/plan/planned-file.js';
import { decodeStep } from '../../../src/receiver/codecs/transforms.js';
import type { Step } from '../../../src/receiver/codecs/step.js';
import { prose, signal } from '../../golden/samples.js';
import { scratchFolder, writeTree } from '../../support/files.js';
import { bytesOf, ramp } from '../../support/format-files.js';

const TABLE = Buffer.from(
  ramp(600)
    .map(
      (row) =>
        `${row}\tsubject ${(row * row) % 97}\t${prose(1 + (row % 7))}\t${Math.sin(row).toFixed(3)}\n`,
    )
    .join(''),
);
const MONO = evenChannels(sampleType('signed', 16), 1);
const MIB = 2 ** 20;

function code(bytes: Uint8Array, allowance: number, mode = 'auto', shape: Shape = BYTES) {
  const coded = encodeBlock({ bytes, shape, cuts: [bytes.length], allowance }, mode, {});
  expect(Buffer.from(decodeNode(coded.root)).equals(bytes)).toBe(true);
  expect(coded.modelBytes + coded.payloadBytes).toBe(treeBodyBytes(coded.root));
  return { ...coded, transform: coded.root.transform, size: treeBodyBytes(coded.root) };
}

describe('a block', () => {
  test('is coded as hard as its allowance pays for', () => {
    const [quick, middling, hard] = [0, 4500, 1_000_000].map((allowance) => code(TABLE, allowance));
    expect([quick, middling, hard].map(({ transform }) => transform)).toEqual([
      'zstd',
      'zstd',
      'brotli',
    ]);
    expect(middling.size).toBeLessThan(quick.size);
    expect(hard.size).toBeLessThan(middling.size);
    expect(hard).toMatchObject({ mode: 'zstd', reason: 'Brotli scored best.' });
  });

  test('stays Zstandard where that was asked for', () => {
    expect(code(TABLE, 1_000_000, 'zstd').transform).toBe('zstd');
  });

  test('of samples that repeat far apart goes to Zstandard, on the allowance of a large job', () => {
    const sweep = bytesOf(Int16Array.from(signal(100_001, 1, 3)));
    const bytes = new Uint8Array(Buffer.concat(new Array(10).fill(sweep)));
    expect(code(bytes, 1000, 'auto', MONO).mode).toBe('zstd');
    expect(code(new Uint8Array(sweep), 1000, 'auto', MONO).mode).toBe('waveform');
  });
});

test("a job's work is a small share of a large job, and bounded in a small one", () => {
  const plan = (size: number, samples: number) =>
    ({
      input: { size },
      mode: 'auto',
      regions: [{ offset: 0, length: samples, shape: MONO }],
    }) as PlannedFile;
  const workOn = (size: number, plain: number) =>
    allowanceOf(effortFor([plan(size, size - plain)]), BYTES, plain);
  expect(workOn(1000 * MIB, MIB)).toBeCloseTo(workOn(1000 * MIB, 500 * MIB));
  expect(workOn(1000 * MIB, MIB)).toBeCloseTo(10 * workOn(100 * MIB, MIB));
  expect(workOn(40 * MIB, MIB)).toBeLessThan(30_000);
  expect(workOn(MIB, 1000)).toBeLessThan(1_000_000);
});

test('an archive with harder frames is as estimated, on any thread count', async () => {
  const source = writeTree(join(scratchFolder(), 'lab'), { 'table.tsv': TABLE });
  const frames = [];
  for (const threads of [1, 3]) {
    const { archiveBytes } = await pack([source], `${source}${threads}.cfa`, { threads });
    expect((await estimate([source], { threads })).archiveBytes / archiveBytes).toBeCloseTo(1, 1);
    frames.push(
      readFileSync(`${source}${threads}.cfa`).includes(Buffer.from(brotliNode(TABLE, 11).body)),
    );
  }
  expect(frames).toEqual([true, true]);
});

describe('both decoders of Brotli', () => {
  const node = brotliNode(TABLE, 5);
  const decoders = ({ body, size }: { body: Uint8Array; size: number }) => [
    () => Buffer.from(decodeNode({ ...node, body, size })),
    () => decodeStep('brotli', 1, { body: Buffer.from(body), size, inputs: [] } as unknown as Step),
  ];

  test('give the bytes', () => {
    for (const decode of decoders(node)) expect(decode().equals(TABLE)).toBe(true);
  });

  test.each([
    ['is cut short', { ...node, body: node.body.subarray(0, -1) }],
    ['is followed by more', { ...node, body: Buffer.concat([node.body, Buffer.of(0)]) }],
    ['holds more than its size', { ...node, size: node.size - 1 }],
    ['holds less than its size', { ...node, size: node.size + 1 }],
    ['asks for a large window', { ...node, body: Buffer.of(0x11, 0x1e, 0x03), size: 0 }],
  ])('refuse a body that %s', (_, spoilt) => {
    for (const decode of decoders(spoilt)) expect(decode).toThrow();
  });
});
