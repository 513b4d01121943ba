// Annotations that carry their sequence: GenBank and EMBL entries, and GFF3 with a FASTA section.
import type { Probe } from '../layout/byte-source.js';
import { readBuffer, type Match, type Reading } from './reading.js';

const BYTE_ORDER_MARK = /^(\xef\xbb\xbf)?\s*/;
/** The first line of an entry gives its length, in base pairs or amino acids. */
const ENTRIES: [format: string, firstLine: RegExp][] = [
  ['GenBank', /^LOCUS\s[^\r\n]{0,200}\d ?(bp|aa)\b/im],
  ['EMBL', /^ID {3}[^\r\n]{0,200}\d (BP|AA)\b/m],
];
const GFF = /^##\s*gff-version/i;
/** A file of a GenBank release has a notice before its first entry. */
const OPENING_BYTES = 1024;
const TAIL_BYTES = 4096;
const LETTERS = /^[A-Z]{20,}$/i;
/** A run of one letter is no sign of sequence. */
const LINE_OF_BASES = /^(?=[AGTUN]*C)(?=[ACTUN]*G)[ACGTUN]{20}/im;
/** As in GFA, MAF and tables that have a sequence in a field. */
const LONG_RUN = /[ACGTUN]{200,}/gi;
const MIN_BASES = 0.75;
const GFF_NAME = /\.gff3?$/i;

function wholeSequence({ size }: Probe): Reading {
  return {
    summary: 'nucleotides',
    regions: [{ offset: 0, length: size, shape: { kind: 'sequence' } }],
  };
}

function isMostlyBases(text: string): boolean {
  const lines = text.split(/[\r\n]+/).filter((line) => LETTERS.test(line));
  const letters = lines.join('');
  const bases = letters.replace(/[^ACGTUN]+/gi, '');
  return 2 * letters.length > text.length && bases.length > MIN_BASES * letters.length;
}

function isMostlyRuns(text: string): boolean {
  const bases = (text.match(LONG_RUN) ?? []).join('');
  return bases.length > MIN_BASES * text.length && LINE_OF_BASES.test(bases);
}

/** The sequence is the last section, so the file's end tells whether there is one. */
function readGff(probe: Probe): Reading {
  const tail = readBuffer(probe, Math.max(0, probe.size - TAIL_BYTES), TAIL_BYTES);
  return isMostlyBases(tail.toString('latin1'))
    ? wholeSequence(probe)
    : { kind: 'other', summary: 'annotations' };
}

export function matchFlatFile(head: Buffer, probe: Probe): Match | undefined {
  const opening = head.toString('latin1', 0, OPENING_BYTES).replace(BYTE_ORDER_MARK, '');
  if (opening.includes('\0')) return undefined;
  if (GFF.test(opening) || GFF_NAME.test(probe.name))
    return { kind: 'genome', format: 'GFF3', read: () => readGff(probe) };
  for (const [format, firstLine] of ENTRIES) {
    const unit = firstLine.exec(opening)?.[1]?.toLowerCase();
    if (unit)
      return {
        kind: 'genome',
        format,
        read: () => (unit === 'bp' ? wholeSequence(probe) : { summary: 'protein' }),
      };
  }
  // Biopython skips any text before the first record, and some tools write bases with no header.
  const isSequence =
    head.length >= TAIL_BYTES &&
    /[ACGTUN]{20}/i.test(opening) &&
    (isMostlyRuns(head.toString('latin1')) ||
      (LINE_OF_BASES.test(opening) && isMostlyBases(head.toString('latin1'))));
  return isSequence
    ? { kind: 'genome', format: 'Sequence text', read: () => wholeSequence(probe) }
    : undefined;
}
