import { expect, test } from 'vitest';
import {
  byteStepsFilter,
  packedBitsFilter,
  wfdb310Filter,
} from '../../../../src/engine/wrappers/packing/filters.js';
import { byteSteps, packedBits, wfdb310 } from '../../../../src/receiver/filters/packing.js';
import { FilterPair } from '../../../support/chunk-filters.js';
import { noise } from '../../../support/files.js';
import { bytesOf } from '../../../support/format-files.js';

const words = (...values: number[]) => bytesOf(Int16Array.from(values));
const bitsPair = (...settings: number[]) => new FilterPair(packedBitsFilter, packedBits, settings);

test('bits are unpacked from either end, and padding is kept only if it is not zero', () => {
  const stored = Buffer.of(0xab, 0xcd, 0xef, 0x12, 0x30);
  expect(bitsPair(12, 3, 1, 0).expectRoundTrip(stored, words(0xabc, 0xdef, 0x123))).toHaveLength(0);
  expect([
    ...bitsPair(12, 3, 0, 1).expectRoundTrip(stored, words(0xdab - 4096, 0xefc - 4096, 0x012)),
  ]).toEqual([3]);
});

test.each([1, 7, 10, 31])('harmed rows of %i bits are refused or come back', (bits) => {
  const pair = bitsPair(bits, 5, bits % 2, 1);
  const stored = noise(6 * Math.ceil((5 * bits) / 8));
  pair.expectHarmSurvived(stored);
  pair.expectLimitsKept(stored);
});

test('format 310 keeps its third sample in the top bits of two words', () => {
  const pair = new FilterPair(wfdb310Filter, wfdb310);
  pair.expectRoundTrip(
    words((1 << 1) | (3 << 11), (2 << 1) | (1 << 11)),
    bytesOf(Uint32Array.of(1 | (2 << 10) | (35 << 20))),
  );
  pair.expectHarmSurvived(noise(40));
});

test("steps are added up along each channel, past a byte's range", () => {
  const pair = new FilterPair(byteStepsFilter, byteSteps, [2]);
  pair.expectRoundTrip(bytesOf(Int8Array.of(100, -1, 100, -2, 100)), words(100, -1, 200, -3, 300));
  pair.expectHarmSurvived(noise(40));
});
