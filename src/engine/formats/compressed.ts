import { WRAPPERS } from '../wrappers/registry.js';
import { startsWith, type Recogniser } from './reading.js';

/** Formats that are compressed already, by their first bytes. They hold no samples to model. */
const SIGNATURES = [
  ...WRAPPERS.map(({ name, magic }) => [name, Buffer.from(magic).toString('latin1')] as const),
  ['Zstandard', '\x28\xb5\x2f\xfd'],
  ['xz', '\xfd7zXZ\0'],
  ['7-Zip', '7z\xbc\xaf\x27\x1c'],
  ['ZIP', 'PK\x03\x04'],
  ['PNG', '\x89PNG\r\n'],
  ['JPEG', '\xff\xd8\xff\xe0'],
  ['JPEG', '\xff\xd8\xff\xe1'],
  ['PDF', '%PDF-'],
  ['FLAC', 'fLaC'],
] as const;

export const recogniseCompressed: Recogniser = (head) => {
  const [format] = SIGNATURES.find(([, signature]) => startsWith(head, signature)) ?? [];
  return format === undefined ? undefined : { kind: 'other', format, read: () => ({}) };
};
