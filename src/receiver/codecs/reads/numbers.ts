// The models of numbers in docs/format/reads.md.
import type { RangeDecoder } from '../range-decoder.js';

export const COUNT_BITS = 7;

/** Gives a number from the one that it is expected to be, or to be near. */
export type Relative = (base: number, context?: number | boolean) => number;

export function differences(decoder: RangeDecoder): Relative {
  const [isZero, isNegative] = [decoder.bits(), decoder.bits()];
  const distance = decoder.numbers(4);
  return (base, context) => {
    if (isZero(context)) return base >>> 0;
    const isDown = isNegative(context);
    return (base + (isDown ? -1 : 1) * (distance(context, isDown) + 1)) >>> 0;
  };
}

export function repeats(decoder: RangeDecoder): Relative {
  const [isExpected, other] = [decoder.bits(), decoder.numbers(COUNT_BITS)];
  const wasExpected: number[] = [];
  return (expected, context = 0) => {
    const is = (wasExpected[Number(context)] = isExpected(context, wasExpected[Number(context)]));
    return is ? expected : other(context);
  };
}
