// The shapes of records whose fields differ in type.
import { groupsOf, sum } from '../base/collections.js';
import type { ArrayType, TypedField } from './array.js';
import {
  BLOCK_BYTES,
  BYTES,
  MAX_CHANNELS,
  unitBytes,
  type ChannelShape,
  type RecordField,
  type RecordingShape,
  type RecordsShape,
  type SampleType,
  type Shape,
  type VolumeShape,
} from './shape.js';
import { sampleTypeCode } from './sample-type.js';

export const MAX_FIELDS = 4096;
/** Each takes a step or two of a frame. The fields of rarer types are coded as bytes. */
const MAX_TYPES = 6;

export function evenRecording(sample: SampleType, count: number, samples = 1): RecordingShape {
  const channels = new Array<ChannelShape>(count).fill({ samples, opaque: false });
  return { kind: 'recording', sample, channels };
}

const codeOf = ({ sample }: TypedField): number => (sample ? sampleTypeCode(sample) : -1);

/** Each sample of a record as a channel. */
function columnsOf({ bytes, sample }: TypedField): Shape {
  const count = sample ? (8 * bytes) / sample.bits : Infinity;
  return sample && count <= MAX_CHANNELS ? evenRecording(sample, count) : BYTES;
}

/** The fields of one type are coded together. */
export function mixedRecords(typed: TypedField[]): RecordsShape | undefined {
  const bytesOf = (alike: TypedField[]): number => sum(alike, ({ bytes }) => bytes);
  const present = typed.filter(({ bytes }) => bytes > 0);
  const numbers = present.filter(({ sample }) => sample);
  if (numbers.length === 0 || bytesOf(present) > BLOCK_BYTES) return undefined;
  const groups = groupsOf(numbers, codeOf)
    .sort((a, b) => bytesOf(b) - bytesOf(a))
    .slice(0, MAX_TYPES);
  const codes = groups.map(([first]) => first && codeOf(first));
  const parts = groups.map((alike) => columnsOf({ ...alike[0], bytes: bytesOf(alike) }));
  const fields: RecordField[] = [];
  for (const field of present) {
    const part = codes.includes(codeOf(field)) ? codes.indexOf(codeOf(field)) : groups.length;
    parts[part] ??= BYTES;
    const last = fields.at(-1);
    if (last?.part === part) last.bytes += field.bytes;
    else fields.push({ bytes: field.bytes, part });
  }
  return fields.length <= MAX_FIELDS ? { kind: 'records', fields, parts } : undefined;
}

/** An element that is made of these fields. It has a sample type if they share one. */
export function recordType(elementBytes: number, fields: TypedField[]): Omit<ArrayType, 'sizes'> {
  if (sum(fields, ({ bytes }) => bytes) !== elementBytes) return { elementBytes };
  const [alike, others] = groupsOf(fields, codeOf);
  if (!others) return { elementBytes, sample: alike?.[0]?.sample };
  return mixedRecords(fields) ? { elementBytes, fields } : { elementBytes };
}

/** A stamp, and then whole units of a shape. From one stamp to the next, a word mostly stays or rises by a step. */
export function stampedRecords(
  stampBytes: number,
  shape: RecordingShape | VolumeShape,
  units: number,
): RecordsShape {
  const bits = stampBytes % 2 === 0 ? 16 : 8;
  const word = { encoding: 'signed', bits, bigEndian: bits > 8 && shape.sample.bigEndian } as const;
  return {
    kind: 'records',
    fields: [
      { bytes: stampBytes, part: 1 },
      { bytes: units * unitBytes(shape), part: 0 },
    ],
    parts: [shape, columnsOf({ bytes: stampBytes, sample: word })],
  };
}
