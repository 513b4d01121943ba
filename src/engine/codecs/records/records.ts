// Codes each part of like records as a block of its own. See docs/format/records.md.
import { asBuffer } from '../../base/bytes.js';
import { sum } from '../../base/collections.js';
import { damage } from '../../base/errors.js';
import { makeNode, type Transform } from '../../frames/node.js';
import { copyBox, type BoxPlace } from '../../layout/box.js';
import { MAX_FIELDS } from '../../layout/records.js';
import type { RecordField, RecordsShape } from '../../layout/shape.js';
import type { Block, Selection } from '../encoder.js';
import { encodeParts, selectionOfParts, type EncodePart } from '../parts.js';

/** In the body, a field is its length as `u32`, and its part. */
const FIELD_BYTES = 5;

const lengthOf = (fields: RecordField[]): number => sum(fields, ({ bytes }) => bytes);

function partBytes(fields: RecordField[], part: number): number {
  return lengthOf(fields.filter((field) => field.part === part));
}

/** Calls back with each field's column in the records and in its part. */
function eachColumn(
  fields: RecordField[],
  records: Uint8Array,
  parts: Uint8Array[],
  copy: (inRecords: BoxPlace, inPart: BoxPlace, extent: number[]) => void,
): void {
  const sizes = [records.length / lengthOf(fields), lengthOf(fields)] as const;
  const [count] = sizes;
  const filled = parts.map(() => 0);
  let at = 0;
  for (const { bytes: length, part } of fields) {
    const [bytes, start] = [parts[part] as Uint8Array, filled[part] ?? 0];
    copy(
      { bytes: records, sizes, corner: [0, at] },
      { bytes, sizes: [count, bytes.length / count], corner: [0, start] },
      [count, length],
    );
    [at, filled[part]] = [at + length, start + length];
  }
}

export const recordsTransform: Transform = {
  name: 'records',
  version: 1,
  decode(body, inputs, output) {
    if (body.length > MAX_FIELDS * FIELD_BYTES) throw damage('a records step has too many fields');
    const fields = Array.from({ length: body.length / FIELD_BYTES }, (_, at) => ({
      bytes: asBuffer(body).readUInt32LE(at * FIELD_BYTES),
      part: body[(at + 1) * FIELD_BYTES - 1] ?? NaN,
    }));
    const count = output.length / lengthOf(fields);
    const isSound =
      body.length % FIELD_BYTES === 0 &&
      Number.isInteger(count) &&
      count > 0 &&
      fields.every(({ bytes, part }) => bytes > 0 && part < inputs.length) &&
      inputs.every(({ length }, part) => length === count * partBytes(fields, part));
    if (!isSound) throw damage('a records step is malformed');
    eachColumn(fields, output, inputs, (to, from, extent) => copyBox(from, to, extent));
  },
};

export function encodeRecords(
  { bytes }: Block,
  { fields, parts }: RecordsShape,
  encode: EncodePart,
): Selection {
  const count = bytes.length / lengthOf(fields);
  const contents = parts.map((_, part) => Buffer.allocUnsafeSlow(count * partBytes(fields, part)));
  eachColumn(fields, bytes, contents, copyBox);
  const coded = parts.flatMap((shape, part) =>
    encodeParts(contents[part] as Buffer, shape, encode),
  );
  const body = Buffer.alloc(FIELD_BYTES * fields.length);
  for (const [at, field] of fields.entries())
    body[body.writeUInt32LE(field.bytes, at * FIELD_BYTES)] = field.part;
  const inputs = coded.map(({ root }) => root);
  return selectionOfParts(
    makeNode(recordsTransform, bytes.length, body, inputs),
    coded.toSorted((a, b) => b.root.size - a.root.size),
  );
}
