// The codec finds the records in each block by itself, so a whole file is one region.
import type { Probe } from '../../layout/byte-source.js';
import type { ReadsShape } from '../../layout/shape.js';
import { readBuffer, type Match, type Recogniser } from '../reading.js';

const FORMATS = {
  fastq: { format: 'FASTQ', summary: 'reads' },
  sam: { format: 'SAM', summary: 'alignments' },
  bam: { format: 'BAM', summary: 'alignments' },
} as const;

const BAM_MAGIC = 'BAM\x01';
/** One long read may fill all that is read of most files. */
const LONG_HEAD_BYTES = 4 * 1024 * 1024;

const SAM_HEADER = /^@(?:(?:HD|SQ|RG|PG)\t[A-Za-z][A-Za-z\d]:|CO\t)/;
/** The first six fields. A long read's CIGAR may run past the head. */
const SAM_RECORD = /^[!-~]{1,254}\t\d{1,5}\t[!-~]+\t\d+\t\d{1,3}\t(?:\*\t|\d+[MIDNSHP=X])/;
const FASTQ_OPENING = /^(?:\xef\xbb\xbf)?\s*@[^\n]*\n/;
/** Colour space has digits for bases. */
const NOT_A_BASE = /[^A-Za-z0-3.*=~\r\n-]/;
const FASTQ_NAME = /\.(fq|fastq)$/i;

/** Undefined if the text ends among the first record's bases. */
function startsAsFastq(text: string): boolean | undefined {
  const opening = FASTQ_OPENING.exec(text);
  if (!opening) return false;
  const rest = text.slice(opening[0].length);
  const end = rest.search(NOT_A_BASE);
  return end < 0 ? undefined : rest[end] === '+' && rest[end - 1] === '\n';
}

function syntaxOf(head: Buffer, probe: Probe): ReadsShape['syntax'] | undefined {
  const text = head.toString('latin1');
  if (text.startsWith(BAM_MAGIC)) return 'bam';
  if (SAM_HEADER.test(text) || SAM_RECORD.test(text)) return 'sam';
  const isFastq =
    startsAsFastq(text) ?? startsAsFastq(readBuffer(probe, 0, LONG_HEAD_BYTES).toString('latin1'));
  // A part that was split off by size starts inside a record.
  return isFastq || (FASTQ_NAME.test(probe.name) && /\n\+[^\n]*\n[!-~]+\r?\n@/.test(text))
    ? 'fastq'
    : undefined;
}

export const recogniseReads: Recogniser = (head, probe): Match | undefined => {
  const syntax = syntaxOf(head, probe);
  if (!syntax) return undefined;
  const { format, summary } = FORMATS[syntax];
  const region = { offset: 0, length: probe.size, shape: { kind: 'reads', syntax } } as const;
  return { kind: 'genome', format, read: () => ({ summary, regions: [region] }) };
};
