// HDF5's N-bit and scale-offset filters, which pack each sample's distance from a base. See docs/format/packings.md.
import { addon } from '../../base/addon.js';
import { asBuffer } from '../../base/bytes.js';
import type { FilterUse } from '../../layout/array.js';
import type { Filter, Unwrapped } from '../filter.js';
import { FieldReader, sizedField } from '../recipe-fields.js';

/** Documented in native/wrappers/packing/packing.h. */
interface OffsetFunctions {
  unpackOffsets(stored: Uint8Array, form: Uint8Array, width: number, count: number): Uint8Array;
  packOffsets(content: Uint8Array, form: Uint8Array, width: number): Uint8Array;
}

const native = (): OffsetFunctions => addon();

const Form = { bits: 0, flags: 1, base: 2, fill: 10, bytes: 18 } as const;
const [HAS_FILL, IS_SIGNED, IS_PLAIN] = [1, 2, 4];
/** A chunk of the scale-offset filter starts with its count of bits, and its least value. */
const Head = { least: 5, bytes: 21 } as const;
/** How a chunk states its bits: not at all, or in a head whose least value is an integer or a float. */
const [N_BIT, INTEGERS, FLOATS] = [0, 1, 2];

export function nBits(width: number, count: number, bits: number, isSigned: boolean): FilterUse {
  return ['offset-bits', width, count, N_BIT, bits, Number(isSigned)];
}

/** Floats were multiplied by ten to the `decimals`. `fill` is the 32-bit words of a value that has a code of its own. */
export function scaleOffset(
  width: number,
  count: number,
  decimals: number | undefined,
  fill: number[],
): FilterUse {
  const kind = decimals === undefined ? INTEGERS : FLOATS;
  return ['offset-bits', width, count, kind, decimals ?? 0, ...fill];
}

/** The form of a chunk of the scale-offset filter. Its floats become whole numbers of their last decimal. */
function formInHead(stored: Buffer, settings: readonly number[]): Buffer {
  const [width = 0, , kind, decimals = 0, ...fill] = settings;
  if (stored.length < Head.bytes) throw new Error('it ends too soon');
  const bits = stored.readUInt32LE();
  const isPlain = bits === 8 * width;
  if (bits > 8 * width || (isPlain && kind === FLOATS))
    throw new Error('its floats are not scaled');
  const form = Buffer.alloc(Form.bytes);
  form.set([bits, isPlain ? IS_PLAIN : fill.length > 0 ? HAS_FILL : 0]);
  stored.copy(form, Form.base, Head.least, Head.least + width);
  fill.forEach((word, at) => form.writeUInt32LE(word, Form.fill + 4 * at));
  for (const at of kind === FLOATS ? [Form.base, Form.fill] : []) {
    const value = width === 4 ? form.readFloatLE(at) : form.readDoubleLE(at);
    const steps = Math.round(value * Number(`1e${decimals | 0}`));
    form.writeBigInt64LE(Number.isSafeInteger(steps) ? BigInt(steps) : -1n, at);
  }
  return form;
}

function unwrap(stored: Uint8Array, settings: readonly number[], mostBytes: number): Unwrapped {
  const [width = 0, count = 0, kind, bits = 0, isSigned] = settings;
  if (width * count > mostBytes) throw new Error('it holds more than its array says');
  const form =
    kind === N_BIT
      ? Buffer.concat([Buffer.of(bits, isSigned ? IS_SIGNED : 0)], Form.bytes)
      : formInHead(asBuffer(stored), settings);
  const start = kind === N_BIT ? 0 : Head.bytes;
  const end = start + Math.ceil((count * (form[Form.bits] ?? 0)) / 8);
  return {
    content: native().unpackOffsets(stored.subarray(start, end), form, width, count),
    recipe: Buffer.concat([form, ...sizedField(stored.subarray(0, start)), stored.subarray(end)]),
  };
}

export const offsetBitsFilter: Filter = {
  name: 'offset-bits',
  decode: (stored, settings, mostBytes) => unwrap(stored, settings, mostBytes).content,
  unwrap,
  rebuild(content, [width = 0], recipe, mostBytes) {
    const fields = new FieldReader(recipe);
    const packed = native().packOffsets(content, fields.bytes(Form.bytes), width);
    const stored = Buffer.concat([fields.sized(), packed, fields.rest()]);
    if (stored.length > mostBytes) throw new Error('it is too long');
    return stored;
  },
};
