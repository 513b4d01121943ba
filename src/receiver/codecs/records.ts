// docs/format/records.md
import { Reader, sum, times } from '../readers.js';
import { item, must } from '../refusal.js';
import type { Step } from './step.js';

export function records({ body, inputs, size }: Step): Buffer {
  must(body.length % 5 === 0 && body.length <= 5 * 4096, 'a list of fields is malformed');
  const parts = inputs.map((input) => new Reader(input));
  const fields = times(body.length / 5, (at) => ({
    length: body.readUInt32LE(5 * at),
    part: item(parts, item(body, 5 * at + 4)),
  }));
  const lengths = fields.map(({ length }) => length);
  must(size > 0 && size % sum(lengths) === 0 && !lengths.includes(0), 'the records are not whole');
  const output = Buffer.alloc(size);
  for (let filled = 0; filled < size;)
    for (const { length, part } of fields) filled += part.bytes(length).copy(output, filled);
  for (const part of parts) part.finish();
  return output;
}
