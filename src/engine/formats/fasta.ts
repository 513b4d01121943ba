import type { Probe } from '../layout/byte-source.js';
import { matchFlatFile } from './flat-files.js';
import {
  MAX_TEXT_HEADER_BYTES,
  readBuffer,
  utf16Reason,
  type Match,
  type Recogniser,
} from './reading.js';

/** A byte order mark, blank lines and old-style comments may precede the first record. */
const OPENING = /^(\xef\xbb\xbf)?\s*[>;#]/;
const OPENING_BYTES = 256;
const COMMENT_LINE = /^[;#]/;
const FASTA_NAME = /\.(fa|fna|fas|fasta)$/i;

/** The share of a sequence that is letters or gaps, and the share of its letters that is bases. */
const MIN_SEQUENCE = 0.95;
const MIN_BASES = 0.75;
/** Letters that stand for an amino acid, and for no base or choice of bases. */
const AMINO_ACID = /[EFIJLOPQZ]/i;
/** Quoted mail and Markdown start as FASTA does, but their lines are words. */
const PROSE = /(^| )[a-z]{1,9} [a-z]{1,9} /;

function countWithout(text: string, others: RegExp): number {
  return text.replace(others, '').length;
}

function matchFasta(head: Buffer, probe: Probe): Match | undefined {
  const lines = head
    .toString()
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line && !COMMENT_LINE.test(line));
  if (!lines[0]?.startsWith('>')) return undefined;
  const sequenceLines = lines.filter((line) => !line.startsWith('>'));
  // Sequence copied from a database entry has spaces, and a position on each line.
  const sequence = sequenceLines.join('').replace(/[\s\d]+/g, '');
  const letters = countWithout(sequence, /[^A-Za-z]+/g);
  // A long header, or the gaps that open an alignment, may fill the head.
  if (letters === 0 && head.length < MAX_TEXT_HEADER_BYTES) {
    const longer = readBuffer(probe, 0, MAX_TEXT_HEADER_BYTES);
    if (longer.length > head.length) return matchFasta(longer, probe);
  }
  if (letters === 0 && !FASTA_NAME.test(probe.name)) return undefined;
  if (countWithout(sequence, /[^A-Za-z*.?-]+/g) < sequence.length * MIN_SEQUENCE) return undefined;

  const genome = { kind: 'genome', format: 'FASTA' } as const;
  if (countWithout(sequence, /[^ACGTUN]+/gi) >= letters * MIN_BASES || !AMINO_ACID.test(sequence)) {
    const region = { offset: 0, length: probe.size, shape: { kind: 'sequence' } } as const;
    return { ...genome, read: () => ({ summary: 'nucleotides', regions: [region] }) };
  }
  if (sequenceLines.some((line) => PROSE.test(line))) return undefined;
  return { ...genome, read: () => ({ summary: 'protein' }) };
}

function matchSequences(head: Buffer, probe: Probe): Match | undefined {
  if (!OPENING.test(head.toString('latin1', 0, OPENING_BYTES)) || head.includes(0))
    return undefined;
  return matchFasta(head, probe);
}

/** Says why a file is not taken for FASTA, where its name promised that. */
function explainNamed(head: Buffer, probe: Probe): Match | undefined {
  if (head.length === 0 || !FASTA_NAME.test(probe.name)) return undefined;
  const reason =
    utf16Reason(head) ??
    (head.includes(0)
      ? 'It is named like FASTA, but holds NUL bytes.'
      : 'It is named like FASTA, but does not start with a ">" line and its sequence.');
  return { kind: 'other', format: '', read: () => ({ reason }) };
}

export const recogniseFasta: Recogniser = (head, probe) =>
  matchSequences(head, probe) ?? matchFlatFile(head, probe) ?? explainNamed(head, probe);
