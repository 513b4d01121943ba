import { sum } from '../../base/collections.js';
import type { ArrayType } from '../../layout/array.js';
import type { SampleType } from '../../layout/shape.js';
import { recordType } from '../../layout/records.js';
import { sampleType } from '../reading.js';

const TYPE_TEXT = /^([<>|=]?)([a-zA-Z])(\d+)/;
const ENCODINGS = new Map<string | undefined, SampleType['encoding']>([
  ['b', 'unsigned'],
  ['u', 'unsigned'],
  ['i', 'signed'],
  // Dates and durations.
  ['M', 'signed'],
  ['m', 'signed'],
  ['f', 'float'],
  ['c', 'float'],
]);
const CHARACTER_BYTES = 4;

/** The elements that a type such as `<i2` stands for, as NumPy and Zarr write it. */
export function numpyType(text: string): Omit<ArrayType, 'sizes'> | undefined {
  const [, order, letter, size] = TYPE_TEXT.exec(text) ?? [];
  if (size === undefined) return undefined;
  const elementBytes = Number(size) * (letter === 'U' ? CHARACTER_BYTES : 1);
  const encoding = ENCODINGS.get(letter);
  const bits = (8 * elementBytes) / (letter === 'c' ? 2 : 1);
  if (
    !encoding ||
    (encoding === 'float' && bits === 8) ||
    (bits !== 8 && bits !== 16 && bits !== 32 && bits !== 64)
  )
    return { elementBytes };

  const sample = sampleType(encoding, bits, order === '>');
  return { elementBytes, sample };
}

/** A field of a record: its type, and how many of that it holds. */
export type NumpyField = [type: string, count: number];

/** Records whose fields are all of one type are coded as that many channels or components. */
export function numpyRecordType(fields: NumpyField[]): ReturnType<typeof numpyType> {
  const typed = fields.map(([text, count]) => {
    const { elementBytes = NaN, sample } = numpyType(text) ?? {};
    return { bytes: elementBytes * count, sample };
  });
  const elementBytes = sum(typed, ({ bytes }) => bytes);
  return elementBytes > 0 ? recordType(elementBytes, typed) : undefined;
}
