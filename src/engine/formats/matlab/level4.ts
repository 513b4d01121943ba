// MAT-files of level 4, which WFDB's `wfdb2mat` and many instruments write. They have no signature.
import type { ByteSource } from '../../layout/byte-source.js';
import { readArrays } from '../arrays/arrays.js';
import type { StoredArray } from '../arrays/stored-array.js';
import { inByteOrder, readBuffer, sampleType, type Recogniser } from '../reading.js';
import { splitName } from '../sidecar.js';

const HEADER_BYTES = 20;
const MAX_NAME_BYTES = 256;
const MAX_VARIABLES = 2 ** 16;
/** The digits of a variable's type are its byte order, a zero, its sample type and its class. */
const BIG_ENDIAN_TYPES = 1000;
const SAMPLES = [
  sampleType('float', 64),
  sampleType('float', 32),
  sampleType('signed', 32),
  sampleType('signed', 16),
  sampleType('unsigned', 16),
  sampleType('unsigned', 8),
];

/** The real part of a variable, and its imaginary part if it has one. */
function variableAt(
  source: ByteSource,
  start: number,
): { parts: StoredArray[]; end: number } | undefined {
  const header = readBuffer(source, start, HEADER_BYTES + MAX_NAME_BYTES);
  if (header.length < HEADER_BYTES) return undefined;
  const bigEndian = header.readUInt32LE() >= BIG_ENDIAN_TYPES;
  const [type = 0, rows = 0, columns = 0, isComplex = 0, nameBytes = 0] = [0, 4, 8, 12, 16].map(
    (at) => (bigEndian ? header.readUInt32BE(at) : header.readUInt32LE(at)),
  );
  const stored = SAMPLES[Math.floor((type - (bigEndian ? BIG_ENDIAN_TYPES : 0)) / 10)];
  if (!stored || isComplex > 1 || nameBytes < 2 || header[HEADER_BYTES + nameBytes - 1] !== 0)
    return undefined;

  const name = header.toString('latin1', HEADER_BYTES, HEADER_BYTES + nameBytes - 1);
  const [offset, length] = [start + HEADER_BYTES + nameBytes, (rows * columns * stored.bits) / 8];
  const parts = [name, `imag(${name})`].slice(0, 1 + isComplex).map((own, at) => ({
    name: own,
    sizes: [columns, rows],
    elementBytes: stored.bits / 8,
    sample: inByteOrder(stored, bigEndian),
    storage: { offset: offset + at * length },
  }));
  return { parts, end: offset + parts.length * length };
}

function arraysOf(source: ByteSource): StoredArray[] {
  const arrays: StoredArray[] = [];
  for (
    let one = variableAt(source, 0);
    one && arrays.length < MAX_VARIABLES;
    one = variableAt(source, one.end)
  )
    arrays.push(...one.parts);
  return arrays;
}

export const recogniseLevel4: Recogniser = (_head, probe) => {
  const { stem, extension } = splitName(probe.name);
  // A WFDB header says more of such a file than it does itself.
  if (
    extension !== 'mat' ||
    !variableAt(probe, 0) ||
    probe.sibling(`${probe.name.slice(0, stem.length)}.hea`)
  )
    return undefined;
  return { kind: 'other', format: 'MATLAB', read: () => readArrays(probe, arraysOf(probe)) };
};
