import { sourceOf } from '../layout/byte-source.js';
import { WRAPPERS, startsAs, type WrapperName } from '../wrappers/registry.js';
import { startsWith, type Recogniser } from './reading.js';

/** Formats that are compressed already, by their first bytes. They hold no samples to model. */
const SIGNATURES = [
  ['Zstandard', '\x28\xb5\x2f\xfd'],
  ['xz', '\xfd7zXZ\0'],
  ['7-Zip', '7z\xbc\xaf\x27\x1c'],
  ['PNG', '\x89PNG\r\n'],
  ['JPEG', '\xff\xd8\xff\xe0'],
  ['JPEG', '\xff\xd8\xff\xe1'],
  ['PDF', '%PDF-'],
  ['FLAC', 'fLaC'],
] as const;

export const recogniseCompressed: Recogniser = (head, probe) => {
  const wrapper = WRAPPERS.find((one) => startsAs(one, sourceOf(head)));
  if (wrapper) {
    const name = wrapper.contentName(probe.name);
    const member = { name, offset: 0, length: probe.size, stream: wrapper.name as WrapperName };
    return { kind: 'other', format: wrapper.name, read: () => ({ members: () => [member] }) };
  }
  const [format] = SIGNATURES.find(([, signature]) => startsWith(head, signature)) ?? [];
  return format === undefined ? undefined : { kind: 'other', format, read: () => ({}) };
};
