// The `reads` transform of docs/format/reads.md.
import { MIB } from '../../limits.js';
import { Reader, times } from '../../readers.js';
import { must } from '../../refusal.js';
import { RangeDecoder } from '../range-decoder.js';
import { NOTHING, type Step } from '../step.js';
import { decodeBases, decodeCases } from './bases.js';
import { fillCopies } from './copies.js';
import { QUALITY_LANES, decodeQualities } from './qualities.js';
import { Syntax } from './read.js';
import { decodeRecords } from './records.js';
import { bamRecord, fastqRecord, samRecord, type WholeRead } from './writing.js';

const MAX_BYTES = 32 * MIB;

export function reads({ body, inputs: [rest = NOTHING], size }: Step): Buffer {
  const parts = new Reader(body);
  const syntax = parts.byte();
  const [fields, text, bases, classes] = [
    parts.sized(),
    parts.sized(),
    parts.sized(),
    parts.sized(),
  ];
  const lanes = times(QUALITY_LANES, () => parts.sized());
  parts.finish();
  must(syntax <= Syntax.bam && size <= MAX_BYTES, 'a step of reads is malformed');

  const records = decodeRecords(syntax, fields, text, size);
  const decoder = new RangeDecoder(bases);
  const { codes, letters } = decodeBases(decoder, records.reads);
  const qualities = decodeQualities(classes, lanes, records.reads, codes);
  decodeCases(decoder, records.reads, letters, qualities);
  decoder.finish();
  fillCopies(records.reads, letters, qualities);
  const written = (read: WholeRead): string => {
    if (!read.alignment) return fastqRecord(read);
    if (syntax === Syntax.bam) return bamRecord(read, read.alignment);
    return samRecord(read, read.alignment, records.references);
  };

  const output = Buffer.alloc(size);
  const gaps = new Reader(rest);
  let [end, restLeft] = [0, rest.length];
  for (const read of records.reads) {
    const own = (column: Buffer): string =>
      column.toString('latin1', read.start, read.start + read.length);
    const record = written({ ...read, bases: own(letters), qualities: own(qualities) });
    must(end + read.gap + record.length <= size, 'reads do not fit their step');
    end += gaps.bytes(read.gap).copy(output, end);
    end += output.write(record, end, 'latin1');
    restLeft -= read.gap;
  }
  must(end + restLeft === size, 'reads do not fill their step');
  gaps.bytes(restLeft).copy(output, end);
  return output;
}
