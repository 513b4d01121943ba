import { product } from '../layout/box.js';
import type { Probe } from '../layout/byte-source.js';
import { readArrays } from './arrays/arrays.js';
import { numpyRecordType, numpyType, type NumpyField } from './arrays/numpy-type.js';
import {
  MAX_TEXT_HEADER_BYTES,
  Unreadable,
  bounded,
  readExactly,
  startsWith,
  type Reading,
  type Recogniser,
} from './reading.js';

const MAGIC = '\x93NUMPY';
const LENGTH_AT = MAGIC.length + 2;
const FIELD = /["'], ?["']([<>|][^"']{1,16})["'](?:, ?\(([\d, ]{0,256})\))?\)/g;

function numbersIn(text: string): number[] {
  return text.match(/\d+/g)?.map(Number) ?? [];
}

/** A record's field is its name, its type and perhaps a shape. */
function fieldsIn(header: string): NumpyField[] {
  return Array.from(header.matchAll(FIELD), ([, type = '', shape = '']) => [
    type,
    product(numbersIn(shape)),
  ]);
}

/** The header is a Python dictionary, written out. */
function readNpy(head: Buffer, probe: Probe): Reading {
  const lengthBytes = head[MAGIC.length] === 1 ? 2 : 4;
  const stated = readExactly(probe, LENGTH_AT, lengthBytes).readUIntLE(0, lengthBytes);
  const length = bounded('header length', stated, 1, MAX_TEXT_HEADER_BYTES);
  const start = LENGTH_AT + lengthBytes;
  const header = readExactly(probe, start, length).toString('latin1');
  const [, plain] = /["']descr["']\s*:\s*["']([^"']*)/.exec(header) ?? [];
  const type = plain === undefined ? numpyRecordType(fieldsIn(header)) : numpyType(plain);
  if (!type?.sample && !type?.fields)
    throw new Unreadable('Its elements are no numbers that have a model.');
  const shape = /["']shape["']\s*:\s*\(([^)]*)/.exec(header)?.[1] ?? '';
  const sizes = numbersIn(shape);
  if (/["']fortran_order["']\s*:\s*True/.test(header)) sizes.reverse();
  return readArrays(probe, [{ name: '', sizes, ...type, storage: { offset: start + length } }]);
}

export const recogniseNpy: Recogniser = (head, probe) =>
  startsWith(head, MAGIC)
    ? { kind: 'other', format: 'NumPy', read: () => readNpy(head, probe) }
    : undefined;
