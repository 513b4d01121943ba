import type { Reading, Recogniser } from './reading.js';

/** Blank lines and old-style comments may precede the first record. */
const FIRST_RECORD = /^\s*(?:[;#][^\r\n]*[\r\n]\s*)*>/;
const NOT_SEQUENCE = /^[>;#].*$|\s+/gm;
const FASTQ_RECORD = /^\s*@.*\r?\n[A-Za-z.*-]*\r?(\n\+|\n?$)/;

/** The share of a sequence that is letters, and the share of the letters that is plain bases. */
const MIN_LETTERS = 0.95;
const MIN_BASES = 0.75;

function count(text: string, others: RegExp): number {
  return text.replace(others, '').length;
}

export const recogniseFasta: Recogniser = (head, probe) => {
  // The longest byte order mark and some blank lines come before the first sign.
  const opening = head.subarray(0, 256);
  if (
    !opening.includes('>') &&
    !opening.includes('@') &&
    !/^[;#]/.test(opening.toString('latin1', 0, 1))
  ) {
    return undefined;
  }
  const text = new TextDecoder().decode(head);
  if (FASTQ_RECORD.test(text) && text.includes('\n+')) {
    return { kind: 'genome', format: 'FASTQ', read: () => ({ summary: 'reads' }) };
  }
  if (!FIRST_RECORD.test(text) || text.includes('\0')) return undefined;

  const sequence = text.replace(NOT_SEQUENCE, '');
  if (count(sequence, /[^A-Za-z*.-]+/g) < sequence.length * MIN_LETTERS) return undefined;
  const letters = count(sequence, /[^A-Za-z]+/g);
  const isNucleotide =
    count(sequence, /[^ACGTUN]+/gi) >= letters * MIN_BASES || !/[EFIJLOPQZ]/i.test(sequence);
  // Quoted mail and Markdown start with the same sign, but their lines are words.
  if (!isNucleotide && /^[^>;#\r\n]*?\b[a-z]{1,9} [a-z]{1,9} /m.test(text)) return undefined;
  if (letters === 0 && !/\.(fa|fna|fas|fasta)$/i.test(probe.name)) return undefined;
  const reading: Reading = isNucleotide
    ? {
        summary: 'nucleotides',
        regions: [{ offset: 0, length: probe.size, shape: { kind: 'sequence' } }],
      }
    : { summary: 'protein' };
  return { kind: 'genome', format: 'FASTA', read: () => reading };
};
