import type { Probe } from '../layout/byte-source.js';
import { readArrays } from './arrays/arrays.js';
import { numpyType } from './arrays/numpy-type.js';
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

/** The header is a Python dictionary, written out. */
function readNpy(head: Buffer, probe: Probe): Reading {
  const lengthBytes = head[MAGIC.length] === 1 ? 2 : 4;
  const stated = head.readUIntLE(LENGTH_AT, lengthBytes);
  const length = bounded('header length', stated, 1, MAX_TEXT_HEADER_BYTES);
  const start = LENGTH_AT + lengthBytes;
  const header = readExactly(probe, start, length).toString('latin1');
  const type = numpyType(/["']descr["']\s*:\s*["']([^"']*)/.exec(header)?.[1] ?? '');
  if (!type?.sample) throw new Unreadable('Its elements are no plain numbers.');
  const shape = /["']shape["']\s*:\s*\(([^)]*)/.exec(header)?.[1] ?? '';
  const sizes = shape.match(/\d+/g)?.map(Number) ?? [];
  if (/["']fortran_order["']\s*:\s*True/.test(header)) sizes.reverse();
  return readArrays(probe, [{ name: '', sizes, ...type, storage: { offset: start + length } }]);
}

export const recogniseNpy: Recogniser = (head, probe) =>
  startsWith(head, MAGIC)
    ? { kind: 'other', format: 'NumPy', read: () => readNpy(head, probe) }
    : undefined;
