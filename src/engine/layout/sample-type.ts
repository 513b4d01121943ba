export interface SampleType {
  /** `packed-212` is WFDB's: two signed 12-bit samples in three bytes. */
  encoding: 'signed' | 'unsigned' | 'float' | 'packed-212';
  bits: 8 | 12 | 16 | 24 | 32 | 64;
  bigEndian: boolean;
}

const SAMPLE_ENCODINGS = ['signed', 'unsigned', 'float', 'packed-212'] as const;

/** The byte that names a sample type to the addon and in a frame: see docs/format/planes.md. */
export function sampleTypeCode({ encoding, bits, bigEndian }: SampleType): number {
  return (bits >> 3) | (SAMPLE_ENCODINGS.indexOf(encoding) << 4) | (Number(bigEndian) << 6);
}
