// Prints integers back into the text that they were taken from. See docs/format/decimals.md.
import { addon } from '../../base/addon.js';
import { damage } from '../../base/errors.js';
import type { Transform } from '../../frames/node.js';

/** Documented in native/codecs/decimals/decimals.h. */
interface DecimalFunctions {
  numbersInLines(text: Uint8Array, point: number): Uint32Array;
  splitDecimals(
    text: Uint8Array,
    columns: number,
    point: number,
  ): { skeleton: Buffer; integers: Buffer };
  joinDecimals(skeleton: Uint8Array, integers: Uint8Array, text: Uint8Array): void;
}

export const decimalsAddon = (): DecimalFunctions => addon();

export const decimalsTransform: Transform = {
  name: 'decimals',
  version: 1,
  decode(body, [skeleton, ...parts], output) {
    if (!skeleton || body.length > 0) throw damage('a decimals step is malformed');
    const integers = (parts.length === 1 && parts[0]) || Buffer.concat(parts);
    decimalsAddon().joinDecimals(skeleton, integers, output);
  },
};
