import { sourceOf } from '../layout/byte-source.js';
import { WRAPPERS, startsAs, type WrapperName } from '../wrappers/registry.js';
import { startsWith, type Recogniser } from './reading.js';

const SIGNATURES = [
  ['Zstandard', '\x28\xb5\x2f\xfd'],
  ['xz', '\xfd7zXZ\0'],
  ['bzip2', '1AY&SY', 4],
  ['7-Zip', '7z\xbc\xaf\x27\x1c'],
  ['FLAC', 'fLaC'],
  ['PNG', '\x89PNG\r\n'],
  ['JPEG', '\xff\xd8\xff\xe0'],
  ['JPEG', '\xff\xd8\xff\xe1'],
  ['PDF', '%PDF-'],
] as const;
/** The others may hold data that would have a model. */
const DOCUMENTS = ['PNG', 'JPEG', 'PDF'];

/** Formats that are compressed already, by their first bytes. */
export const recogniseCompressed: Recogniser = (head, probe) => {
  const wrapper = WRAPPERS.find((one) => startsAs(one, sourceOf(head)));
  if (wrapper) {
    const name = wrapper.contentName(probe.name);
    const member = { name, offset: 0, length: probe.size, stream: wrapper.name as WrapperName };
    return { kind: 'other', format: wrapper.name, read: () => ({ members: () => [member] }) };
  }
  const [format] = SIGNATURES.find(([, signature, at]) => startsWith(head, signature, at)) ?? [];
  if (format === undefined) return undefined;
  const reason = `It is compressed with ${format}, which is not unwrapped.`;
  return { kind: 'other', format, read: () => (DOCUMENTS.includes(format) ? {} : { reason }) };
};
