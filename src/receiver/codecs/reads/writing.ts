// How docs/format/reads-records.md writes a record. Bytes are held as Latin-1 strings.
import { sum, times } from '../../readers.js';
import { item, must } from '../../refusal.js';
import { CIGAR_LETTERS, Flag, Style, takesReference, type Alignment, type Read } from './read.js';

export interface WholeRead extends Read {
  bases: string;
  qualities: string;
}

const BAM_LETTERS = '=ACMGRSVTWYHKDBN';
const INTEGER_BYTES: Record<string, number> = { c: 1, C: 1, s: 2, S: 2, i: 4, I: 4 };

const lineEnd = (style: number): string => (style & Style.crlf ? '\r\n' : '\n');

function wrapped(letters: string, width: number): string[] {
  if (width === 0 || letters === '') return [letters];
  return times(Math.ceil(letters.length / width), (line) =>
    letters.slice(line * width, (line + 1) * width),
  );
}

export function fastqRecord(read: WholeRead): string {
  const lines = [
    `@${read.name}`,
    ...wrapped(read.bases, read.baseWidth),
    `+${read.style & Style.repeatsName ? read.name : read.comment}`,
    ...wrapped(
      read.qualities.slice(read.style & Style.omitsFirstQuality ? 1 : 0),
      read.qualityWidth,
    ),
  ];
  return lines.map((line) => line + lineEnd(read.style)).join('');
}

export function samRecord(read: WholeRead, alignment: Alignment, references: string[]): string {
  const { reference, nextReference } = alignment;
  const isSame = nextReference === reference && !(read.style & Style.spellsNextReference);
  const fields = [
    read.name,
    alignment.flag,
    item(references, reference),
    (alignment.position + 1) | 0,
    alignment.mappingQuality,
    alignment.cigar.map(({ letter, length }) => `${length}${letter}`).join('') || '*',
    isSame ? '=' : item(references, nextReference),
    (alignment.nextPosition + 1) | 0,
    alignment.templateLength | 0,
    read.bases || '*',
    read.style & Style.noQualities ? '*' : read.qualities || '*',
    ...alignment.tags.map(({ key, value }) => `${key.slice(0, 2)}:${key.slice(2)}:${value}`),
  ];
  return fields.join('\t') + (read.style & Style.endsInTab ? '\t' : '') + lineEnd(read.style);
}

/** The low bytes of a number, the lowest first. */
function lowBytes(value: number, count: number): string {
  return String.fromCharCode(...times(count, (byte) => (value >> (8 * byte)) & 0xff));
}

function bamTag({ key, value }: Alignment['tags'][number]): string {
  const type = key.slice(2);
  const count = INTEGER_BYTES[type];
  if (!count) return key + value + (type === 'Z' || type === 'H' ? '\0' : '');
  must(value.length <= 11 && /^-?\d+$/.test(value), 'a tag is no integer');
  return key + lowBytes(Number(value), count);
}

function impliedBin({ flag, position, cigar }: Alignment): number {
  const lengths = cigar.map(({ letter, length }) => (takesReference(letter) ? length : 0));
  const covered = flag & Flag.unmapped ? 0 : sum(lengths) >>> 0;
  const last = position + Math.max(covered, 1) - 1;
  for (let shift = 14; shift <= 26; shift += 3) {
    if (position >> shift === last >> shift)
      return (2 ** (29 - shift) - 1) / 7 + (position >> shift);
  }
  return 0;
}

export function bamRecord(read: WholeRead, alignment: Alignment): string {
  const nibble = (at: number): number => BAM_LETTERS.indexOf(read.bases[at] ?? '=') & 15;
  const body = [
    lowBytes(alignment.reference, 4),
    lowBytes(alignment.position, 4),
    lowBytes(read.name.length + 1, 1),
    lowBytes(alignment.mappingQuality, 1),
    lowBytes(impliedBin(alignment) ^ alignment.binChange, 2),
    lowBytes(alignment.cigar.length, 2),
    lowBytes(alignment.flag, 2),
    lowBytes(read.length, 4),
    lowBytes(alignment.nextReference, 4),
    lowBytes(alignment.nextPosition, 4),
    lowBytes(alignment.templateLength, 4),
    `${read.name}\0`,
    ...alignment.cigar.map(({ letter, length }) =>
      lowBytes(16 * length + CIGAR_LETTERS.indexOf(letter), 4),
    ),
    ...times(Math.ceil(read.length / 2), (pair) =>
      String.fromCharCode(16 * nibble(2 * pair) + nibble(2 * pair + 1)),
    ),
    read.style & Style.noQualities ? '\xff'.repeat(read.length) : read.qualities,
    ...alignment.tags.map(bamTag),
  ].join('');
  return lowBytes(body.length, 4) + body;
}
