import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  dicomRleFilter,
  packBitsFilter,
} from '../../../../src/engine/wrappers/run-length/filters.js';
import { rebuildDicomRle, rebuildPackBits } from '../../../../src/receiver/filters/run-length.js';
import { FilterPair, dcmtkFrame, picture } from '../../../support/coded-images.js';
import { isInstalled, tool } from '../../../support/compressors.js';
import { noise, scratchFolder } from '../../../support/files.js';
import { bytesOf, ramp, tiffFile, tiffPage } from '../../../support/format-files.js';

const rle = new FilterPair(dicomRleFilter, rebuildDicomRle);
const packBits = new FilterPair(packBitsFilter, rebuildPackBits);
const PYTHON = '/usr/bin/python3';
const [COLUMNS, ROWS] = [700, 60];

/** Single bytes with pairs among them, rarely or often, and runs about as long as packets can be. */
function runs(length: number, seed = 0) {
  const random = noise(2 * length, seed);
  const content = Buffer.alloc(length);
  for (let at = 0, value = 0; at < length; value++) {
    const chance = random.readUInt16LE(2 * at) % (at % 3000 < 1000 ? 40 : 900);
    const run = [2, 2, 2, 2, 2, 2, 2, 2, 3, 4, 126 + (value % 6)][chance] ?? 1;
    content.fill(value & 255, at, Math.min((at += run), length));
  }
  return content;
}

const RUNS = runs(COLUMNS * ROWS);
const header = (...fields: number[]) => Buffer.concat([bytesOf(Uint32Array.from(fields))], 64);

describe('real writers', () => {
  it
    .skipIf(!isInstalled('dcmcrle'))
    .each([
      { ...picture({ columns: COLUMNS, rows: ROWS, bits: 8 }), content: RUNS },
      picture({ bits: 16, components: 3 }),
      picture({ bits: 32 }),
    ])('needs no corrections for DCMTK, with $components × $bits bits', (image) => {
    const { columns, rows, components, sampleBytes } = image;
    const settings = [columns, rows, components, sampleBytes];
    const { content, recipe } = rle.roundTrip(dcmtkFrame('dcmcrle', image), settings);
    expect(content.equals(image.content)).toBe(true);
    expect([...recipe]).toEqual([2, 8, ...ramp(1 + 2 * components * sampleBytes, () => 0)]);
  });

  it.skipIf(spawnSync(PYTHON, ['-c', 'import pydicom']).status !== 0)(
    'needs none for pydicom',
    () => {
      const script = `
import sys
from pydicom.encoders import RLELosslessEncoder
sys.stdout.buffer.write(RLELosslessEncoder.encode(
    sys.stdin.buffer.read(), encoding_plugin='pydicom', rows=${ROWS}, columns=${COLUMNS},
    samples_per_pixel=1, bits_allocated=8, bits_stored=8, pixel_representation=0,
    photometric_interpretation='MONOCHROME2', number_of_frames=1))`;
      const stored = tool(PYTHON, '-c', script)(RUNS);
      const { content, recipe } = rle.roundTrip(stored, [COLUMNS, ROWS, 1, 1]);
      expect(content.equals(RUNS)).toBe(true);
      expect([...recipe]).toEqual([0, 14, 0, 0, 0]);
    },
  );

  it.skipIf(!isInstalled('tiffcp'))('needs none for libtiff', () => {
    const [bare, packed] = [join(scratchFolder(), 'bare'), join(scratchFolder(), 'packed')];
    const tags = { 256: [COLUMNS], 257: [ROWS], 258: [8], 279: [RUNS.length] };
    writeFileSync(bare, tiffFile(RUNS, [tiffPage(16, tags)]));
    execFileSync('tiffcp', ['-c', 'packbits', '-r', `${ROWS}`, bare, packed]);
    const listing = execFileSync('tiffinfo', ['-s', packed], { encoding: 'utf8' });
    const [, offset = 0, length = 0] = /0: \[ *(\d+), *(\d+)\]/.exec(listing)!.map(Number);
    const strip = readFileSync(packed).subarray(offset, offset + length);
    const { content, recipe } = packBits.roundTrip(strip, [COLUMNS]);
    expect(content.equals(RUNS)).toBe(true);
    expect([...recipe]).toEqual([4, 6, 0]);
  });
});

describe('PackBits', () => {
  it('predicts as the receiver does in every style, and keeps an earlier style that fits', () => {
    for (const style of ramp(8 * 128)) {
      const content = RUNS.subarray(37 * style, 37 * style + 900);
      const recipe = Buffer.from([style % 8, style >> 3, 0]);
      const stored = packBits.rebuilt(content, [400], recipe)!;
      const unwrapped = packBitsFilter.unwrap(stored, [400], content.length, recipe);
      expect(content.equals(unwrapped.content) && recipe.equals(unwrapped.recipe)).toBe(true);
    }
  });

  it('does so after a correction too', () => {
    const content = Buffer.from([5, 5, 5, 5, 5, 1, 2, 2, 3, 3, 3, 4]);
    for (const style of ramp(8 * 128)) {
      const recipe = Buffer.from([style % 8, style >> 3, 1, 255, 0]);
      expect(packBits.rebuilt(content, [12], recipe)).toBeDefined();
    }
  });

  it.each([
    [4, 7],
    [1, 1],
    [0, 6 + 32],
  ])('finds style %i, %i, which no known writer has', (stop, habits) => {
    const stored = packBits.rebuilt(RUNS, [COLUMNS], Buffer.from([stop, habits, 0]))!;
    expect(packBits.roundTrip(stored, [COLUMNS]).recipe.length).toBeLessThan(40);
  });

  it('expands whole packets, and keeps empty ones and a broken end in the recipe', () => {
    const stored = Buffer.from([128, 254, 7, 128, 1, 8, 9, 128, 5, 1]);
    expect([...packBits.roundTrip(stored, [4]).content]).toEqual([7, 7, 7, 8, 9]);
  });

  it('rebuilds any bytes', () => {
    const property = fc.property(
      fc.uint8Array({ maxLength: 300, size: 'max' }),
      fc.nat(300),
      (bytes, row) => {
        packBits.roundTrip(Buffer.from(bytes), [row + 1], bytes);
      },
    );
    fc.assert(property);
  });

  it('survives harm', () =>
    packBits.survivesHarm(Buffer.from([0, 1, 0, 2, 200, 3, 128, 255, 3, 0]), [9]));
});

describe('RLE', () => {
  const SETTINGS = [3, 1, 1, 2];
  /** With a stray offset, a gap, no padding, and a last packet that holds too much. */
  const UNTIDY = Buffer.from([...header(2, 66, 71, 99), 5, 5, 0, 1, 128, 255, 2, 3, 4, 5, 6, 7]);

  it('keeps whatever lies around the segments', () => {
    expect([...rle.roundTrip(UNTIDY, SETTINGS).content]).toEqual([4, 1, 5, 2, 6, 2]);
  });

  it.each([
    [UNTIDY.subarray(0, 74), 'it ends too soon'],
    [header(3, 64, 64, 64), 'its segments are not those of the image'],
    [header(2, 64, 65), 'its segments are out of place'],
  ])('says why it refuses frame %#', (stored, clause) => {
    expect(() => dicomRleFilter.decode(stored, SETTINGS, 100)).toThrow(clause);
  });

  it('survives harm', () => rle.survivesHarm(UNTIDY, SETTINGS));
});
