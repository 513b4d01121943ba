// The shuffle and the predictors of docs/format/simple-filters.md.
import { plainFilter, type Filter } from '../filter.js';
import { reorderings, type ReorderingName } from './native.js';

function reorderingFilter(name: string, reordering: ReorderingName): Filter {
  const step = (undoes: boolean) => (input: Uint8Array, settings: readonly number[]) => {
    const output = Buffer.allocUnsafeSlow(input.length);
    reorderings()[reordering](undoes, input, output, ...settings);
    return output;
  };
  return plainFilter(name, step(true), step(false));
}

/** Its setting is the bytes in an element. */
export const shuffleFilter = reorderingFilter('shuffle', 'shuffleBytes');

const REVERSED = Uint8Array.from({ length: 256 }, (_, byte) =>
  parseInt([...byte.toString(2).padStart(8, '0')].reverse().join(''), 2),
);
const reversed = (input: Uint8Array): Uint8Array => input.map((byte) => REVERSED[byte] ?? 0);

export const reverseBitsFilter = plainFilter('reverse-bits', reversed, reversed);

// Their settings are the bytes in a sample, the samples in a pixel, the pixels in a row, and 1 for
// big-endian or 0.
export const differenceFilter = reorderingFilter('difference', 'differenceIntegers');
export const floatDifferenceFilter = reorderingFilter('float-difference', 'differenceFloats');
