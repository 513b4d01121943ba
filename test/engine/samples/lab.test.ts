import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { recognise } from '../../../src/engine/formats/recognise.js';
import { diskProbe } from '../../../src/engine/store/disk.js';
import { writeSampleLab } from '../../../src/engine/samples/lab.js';

const root = mkdtempSync(join(tmpdir(), 'coldframe-lab-'));
const filesIn = (folder: string) =>
  readdirSync(join(root, 'a', folder)).map((name) => join('a', folder, name));
const read = (path: string) => readFileSync(join(root, path));

beforeAll(() => Promise.all(['a', 'b'].map((name) => writeSampleLab(join(root, name)))));
afterAll(() => rmSync(root, { recursive: true }));

test.each([
  ['eeg', 2, '20 channels, 256 Hz, 16-bit'],
  ['ct', 24, '384 × 384, 16-bit'],
  ['genomes', 6, 'nucleotides'],
])('%s is recognised, labelled synthetic, and the same each time', (folder, count, summary) => {
  expect(filesIn(folder)).toHaveLength(count);
  for (const path of filesIn(folder)) {
    expect(recognise(diskProbe(join(root, path))).summary).toBe(summary);
    expect(read(path).toString('latin1', 0, 1024)).toMatch(/synthetic/i);
    expect(read(path).equals(read(path.replace('a', 'b')))).toBe(true);
  }
});

test('a slice has air, lung, soft tissue and bone at their Hounsfield values', () => {
  const pixels = new Uint16Array(
    new Uint8Array(read(filesIn('ct')[12]).subarray(-2 * 384 * 384)).buffer,
  );
  const share = (least: number, most: number) =>
    pixels.filter((stored) => stored - 1024 >= least && stored - 1024 <= most).length /
    pixels.length;
  expect(share(-1024, -950)).toBeGreaterThan(0.4);
  expect(share(-900, -800)).toBeGreaterThan(0.1);
  expect(share(0, 100)).toBeGreaterThan(0.05);
  expect(share(500, 1000)).toBeGreaterThan(0.002);
});
