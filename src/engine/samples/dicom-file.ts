const TRANSFER_SYNTAXES = {
  implicit: '1.2.840.10008.1.2',
  explicit: '1.2.840.10008.1.2.1',
  bigEndian: '1.2.840.10008.1.2.2',
} as const;
export type TransferSyntax = keyof typeof TRANSFER_SYNTAXES;

/** A number is binary, for US and UL; text and bytes are written as they are. */
export type DicomElement = [
  tag: number,
  representation: string,
  value: string | number | Uint8Array,
];

const PREAMBLE_BYTES = 128;
const LONG_REPRESENTATIONS = ['OB', 'OW', 'OF', 'SQ', 'UN'];
const SOP_CLASS = 0x0008_0016;
const SOP_INSTANCE = 0x0008_0018;
/** UIDs under 2.25 are made from a UUID, and need no registration. */
export const SYNTHETIC_UID = '2.25.187406293115802644730918227405536691';

export function dicomElements(elements: DicomElement[], syntax: TransferSyntax): Buffer {
  const binary = (value: number, width: number): Buffer => {
    const bytes = Buffer.alloc(width);
    bytes.writeUIntLE(value, 0, width);
    return syntax === 'bigEndian' ? bytes.reverse() : bytes;
  };
  const parts = elements
    .toSorted(([a], [b]) => a - b)
    .flatMap(([tag, representation, value]) => {
      const data =
        typeof value === 'number'
          ? binary(value, representation === 'UL' ? 4 : 2)
          : Buffer.from(value);
      const isSpacePadded = typeof value === 'string' && representation !== 'UI';
      const padding = Buffer.alloc(data.length % 2, isSpacePadded ? ' ' : 0);
      const length = data.length + padding.length;
      const explicitLength = LONG_REPRESENTATIONS.includes(representation)
        ? [Buffer.from(`${representation}\0\0`), binary(length, 4)]
        : [Buffer.from(representation), binary(length, 2)];
      const lengthField = syntax === 'implicit' ? [binary(length, 4)] : explicitLength;
      return [binary(tag >>> 16, 2), binary(tag & 0xffff, 2), ...lengthField, data, padding];
    });
  return Buffer.concat(parts);
}

/** A DICOM file with its preamble and meta group. */
export function dicomFile(elements: DicomElement[], syntax: TransferSyntax): Buffer {
  const valueOf = (wanted: number): DicomElement[2] =>
    elements.find(([tag]) => tag === wanted)?.[2] ?? '';
  const meta = dicomElements(
    [
      [0x0002_0001, 'OB', Uint8Array.of(0, 1)],
      [0x0002_0002, 'UI', valueOf(SOP_CLASS)],
      [0x0002_0003, 'UI', valueOf(SOP_INSTANCE)],
      [0x0002_0010, 'UI', TRANSFER_SYNTAXES[syntax]],
      [0x0002_0012, 'UI', SYNTHETIC_UID],
    ],
    'explicit',
  );
  return Buffer.concat([
    Buffer.alloc(PREAMBLE_BYTES),
    Buffer.from('DICM'),
    dicomElements([[0x0002_0000, 'UL', meta.length]], 'explicit'),
    meta,
    dicomElements(elements, syntax),
  ]);
}
