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

function wholeSequence({ size }: Probe): Reading {
  return {
    summary: 'annotated nucleotides',
    regions: [{ offset: 0, length: size, shape: { kind: 'sequence' } }],
  };
}

/** The sequence is the last section, so the file's end tells whether there is one. */
function readGff(probe: Probe): Reading {
  const tail = readBuffer(probe, Math.max(0, probe.size - TAIL_BYTES), TAIL_BYTES).toString(
    'latin1',
  );
  const lines = tail.split(/[\r\n]+/).filter((line) => /^[A-Z]+$/i.test(line));
  const bases = lines.join('').replace(/[^ACGTUN]+/gi, '');
  return 2 * bases.length > tail.length
    ? wholeSequence(probe)
    : { kind: 'other', summary: 'annotations' };
}

export function matchFlatFile(head: Buffer, probe: Probe): Match | undefined {
  const opening = head.toString('latin1', 0, OPENING_BYTES).replace(BYTE_ORDER_MARK, '');
  if (opening.includes('\0')) return undefined;
  if (GFF.test(opening)) return { kind: 'genome', format: 'GFF3', read: () => readGff(probe) };
  for (const [format, firstLine] of ENTRIES) {
    const unit = firstLine.exec(opening)?.[1]?.toLowerCase();
    if (unit)
      return {
        kind: 'genome',
        format,
        read: () => (unit === 'bp' ? wholeSequence(probe) : { summary: 'protein' }),
      };
  }
  return undefined;
}
