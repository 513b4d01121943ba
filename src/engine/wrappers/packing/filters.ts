// Samples that do not lie in whole bytes of their own. See docs/format/packings.md.
import { addon } from '../../base/addon.js';
import type { FilterUse } from '../../layout/array.js';
import { NO_RECIPE, plainFilter, type Filter, type Unwrapped } from '../filter.js';

/** Documented in native/wrappers/packing/packing.h. */
interface PackingFunctions {
  unpackBitRows(stored: Uint8Array, mostBytes: number, ...settings: number[]): Unwrapped;
  packBitRows(
    content: Uint8Array,
    recipe: Uint8Array,
    mostBytes: number,
    ...settings: number[]
  ): Uint8Array;
  fromWfdb310(stored: Uint8Array): Uint8Array;
  toWfdb310(content: Uint8Array): Uint8Array;
  sumByteSteps(stored: Uint8Array, channels: number, mostBytes: number): Uint8Array;
  takeByteSteps(content: Uint8Array, channels: number): Uint8Array;
}

const native = (): PackingFunctions => addon();

export interface BitRows {
  bits: number;
  rowSamples: number;
  highBitFirst: boolean;
  isSigned: boolean;
}

export function packedBits({ bits, rowSamples, highBitFirst, isSigned }: BitRows): FilterUse {
  return ['packed-bits', bits, rowSamples, Number(highBitFirst), Number(isSigned)];
}

/** The width of the little-endian words into which samples are unpacked. */
export function unpackedBits(bits: number): 8 | 16 | 32 {
  return bits <= 8 ? 8 : bits <= 16 ? 16 : 32;
}

const unpack: Filter['unwrap'] = (stored, settings, mostBytes) =>
  native().unpackBitRows(stored, mostBytes, ...settings);

export const packedBitsFilter: Filter = {
  name: 'packed-bits',
  decode: (stored, settings, mostBytes) => unpack(stored, settings, mostBytes).content,
  unwrap: unpack,
  rebuild: (content, settings, recipe, mostBytes) =>
    native().packBitRows(content, recipe, mostBytes, ...settings),
};

export const wfdb310Filter = plainFilter(
  'wfdb-310',
  (stored) => native().fromWfdb310(stored),
  (content) => native().toWfdb310(content),
);

const sum: Filter['decode'] = (stored, [channels = 0], mostBytes) =>
  native().sumByteSteps(stored, channels, mostBytes);

export const byteStepsFilter: Filter = {
  name: 'byte-steps',
  decode: sum,
  unwrap: (stored, settings, mostBytes) => ({
    content: sum(stored, settings, mostBytes),
    recipe: NO_RECIPE,
  }),
  rebuild: (content, [channels = 0]) => native().takeByteSteps(content, channels),
};
