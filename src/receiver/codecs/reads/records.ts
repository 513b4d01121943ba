// The records of docs/format/reads-records.md, without their bases and qualities.
import { times } from '../../readers.js';
import { asCount, must } from '../../refusal.js';
import { RangeDecoder } from '../range-decoder.js';
import { Alignments } from './alignments.js';
import { repeats } from './numbers.js';
import { Style, Syntax, type Read } from './read.js';
import { SymbolDecoder } from './symbols.js';
import { TextKind, Texts } from './text.js';

const MAX_READS = 2 ** 20;

const NO_READ: Read = {
  gap: 0,
  style: 0,
  mate: 0,
  name: '',
  comment: '',
  baseWidth: 0,
  qualityWidth: 0,
  start: 0,
  length: 0,
};

export function decodeRecords(
  syntax: number,
  fields: Buffer,
  text: Buffer,
  size: number,
): { references: string[]; reads: Read[] } {
  const [decoder, symbols] = [new RangeDecoder(fields), new SymbolDecoder(text)];
  const texts = new Texts(decoder, symbols, 2 * size);
  const alignments = new Alignments(decoder, texts, size);
  const count = (most: number): number => asCount(decoder.plain(24), Math.min(most, size));
  const models = {
    gap: repeats(decoder),
    style: repeats(decoder),
    hasMate: decoder.bits(),
    mate: repeats(decoder),
    length: repeats(decoder),
    width: repeats(decoder),
  };

  let name = '';
  const references = times(
    count(2 * MAX_READS),
    () => (name = texts.line(TextKind.reference, name, 0)),
  );

  const reads: Read[] = [];
  let lastMate = 0;
  for (let left = count(MAX_READS); left > 0; left--) {
    const last = reads.at(-1) ?? NO_READ;
    const read = { ...NO_READ, gap: models.gap(last.gap), style: models.style(last.style) };
    let mate: Read | undefined;
    if (models.hasMate(last.mate > 0)) {
      read.mate = lastMate = models.mate(lastMate);
      must((mate = reads[reads.length - read.mate]), 'a read has no such mate');
    }
    const like = mate ?? last;
    read.start = last.start + last.length;
    read.length = asCount(models.length(like.length, read.mate > 0), size - read.start);
    read.name = texts.line(mate ? TextKind.mateName : TextKind.name, like.name, read.length);
    if (syntax === Syntax.fastq) {
      read.baseWidth = models.width(last.baseWidth);
      read.qualityWidth = models.width(last.qualityWidth);
      if (read.style & Style.hasComment) read.comment = texts.line(TextKind.comment, read.name, 0);
    } else read.alignment = alignments.next(read.length, mate?.alignment);
    reads.push(read);
  }
  decoder.finish();
  symbols.finish();
  return { references, reads };
}
