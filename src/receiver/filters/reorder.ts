// The filters `shuffle`, `reverse-bits` and the predictors of docs/format/simple-filters.md.
import { times } from '../readers.js';
import { item, must } from '../refusal.js';
import type { Rebuild } from './filter.js';

export function shuffled(content: Buffer, elementBytes: number): Buffer {
  must(elementBytes > 0, 'elements have no size');
  const count = Math.floor(content.length / elementBytes);
  const stored = Buffer.from(content);
  for (let at = 0; at < count * elementBytes; at++)
    stored[(at % elementBytes) * count + Math.floor(at / elementBytes)] = item(content, at);
  return stored;
}

export const shuffle: Rebuild = (content, settings, _, mostBytes) => {
  must(content.length <= mostBytes, 'a chunk is too long');
  return shuffled(content, item(settings, 0));
};

export const reverseBits: Rebuild = (content, _settings, _recipe, mostBytes) => {
  must(content.length <= mostBytes, 'a chunk is too long');
  const reversed = (byte: number): number =>
    times(8, (bit) => (byte >> bit) & 1).reduce((value, bit) => 2 * value + bit);
  return Buffer.from(content.map(reversed));
};

/** Takes from each little-endian sample the one that is `distance` samples before it. */
function differences(row: Buffer, sampleBytes: number, distance: number): Buffer {
  const stored = Buffer.from(row);
  const back = distance * sampleBytes;
  for (let at = back, borrow = 0; at < row.length; at++) {
    const digit = item(row, at) - item(row, at - back) - (at % sampleBytes === 0 ? 0 : borrow);
    borrow = digit < 0 ? 1 : 0;
    stored[at] = digit + 256 * borrow;
  }
  return stored;
}

export function swapped(row: Buffer, sampleBytes: number): Buffer {
  return Buffer.from(row.map((_, at) => item(row, at + sampleBytes - 1 - 2 * (at % sampleBytes))));
}

type RowRule = (row: Buffer, sampleBytes: number, components: number, bigEndian: boolean) => Buffer;

function byRows(sampleSizes: number[], rule: RowRule): Rebuild {
  return (content, [sampleBytes = 0, components = 0, columns = 0, order], _, mostBytes) => {
    must(sampleSizes.includes(sampleBytes), 'a sample has a bad size');
    must(order === 0 || order === 1, 'a byte order is malformed');
    must(content.length <= mostBytes, 'a chunk is too long');
    const rowBytes = sampleBytes * components * columns;
    must(content.length > 0 && content.length % rowBytes === 0, 'a chunk is not whole rows');
    const rows = times(content.length / rowBytes, (row) =>
      content.subarray(row * rowBytes, (row + 1) * rowBytes),
    );
    return Buffer.concat(rows.map((row) => rule(row, sampleBytes, components, order === 1)));
  };
}

export const difference = byRows([1, 2, 4, 8], (row, sampleBytes, components, bigEndian) => {
  const turned = (bytes: Buffer): Buffer => (bigEndian ? swapped(bytes, sampleBytes) : bytes);
  return turned(differences(turned(row), sampleBytes, components));
});

export const floatDifference = byRows(
  [1, 2, 3, 4, 5, 6, 7, 8],
  (row, sampleBytes, components, bigEndian) =>
    differences(shuffled(bigEndian ? row : swapped(row, sampleBytes), sampleBytes), 1, components),
);
