import fc from 'fast-check';
import type { SampleType } from '../../src/engine/layout/shape.js';

export const INT16: SampleType = { encoding: 'signed', bits: 16, bigEndian: false };
export const PACKED: SampleType = { encoding: 'packed-212', bits: 12, bigEndian: false };

export const wholeByteTypes = fc.oneof(
  fc.record({
    encoding: fc.constantFrom('signed', 'unsigned'),
    bits: fc.constantFrom(8, 16, 24, 32),
    bigEndian: fc.boolean(),
  }),
  fc.record({
    encoding: fc.constant('float'),
    bits: fc.constantFrom(32, 64),
    bigEndian: fc.boolean(),
  }),
);
