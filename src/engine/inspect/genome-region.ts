import { ColdframeError } from '../base/errors.js';
import type { GenomeRecord, GenomeRegion } from './genome-index.js';

const LINE_RESIDUES = 60;
const FULL_LINES = new RegExp(`.{${LINE_RESIDUES}}`, 'g');
const BRACED = /^\{(?<name>.*)\}(?::(?<range>[^:}]*))?$/s;
/** Such as `1,500`, `1.5k` or `1.5e3`. */
const POSITION = String.raw`\s*\+?(?=,*\.?\d)[\d,]*(?:\.\d*)?(?:e[+-]?\d*|[kmg])?`;
const RANGE = new RegExp(`^(?<first>${POSITION})?(?:-(?<last>${POSITION})?)?$`, 'i');
const SUFFIX_EXPONENTS: Record<string, string> = { k: 'e3', m: 'e6', g: 'e9' };

interface Reading {
  name: string;
  range: string;
}

/** A name may hold colons, so the text may be a name alone, or a name and a range. */
function readingsOf(text: string): Reading[] {
  const braced = BRACED.exec(text)?.groups;
  if (braced) return [{ name: braced.name ?? '', range: braced.range ?? '' }];
  const colon = text.lastIndexOf(':');
  const whole = { name: text, range: '' };
  return colon < 0
    ? [whole]
    : [{ name: text.slice(0, colon), range: text.slice(colon + 1) }, whole];
}

function refuse(message: string): never {
  throw new ColdframeError('usage', message);
}

/** A fraction is dropped. Scaling in the text keeps `1.001k` exact, which multiplying would not. */
function positionOf(text = '0'): number {
  const plain = text.toLowerCase().replace(/,|e[+-]?$/g, '');
  return Math.trunc(Number(plain.replace(/[kmg]$/, (suffix) => SUFFIX_EXPONENTS[suffix] ?? '')));
}

export function isRange(text: string): boolean {
  return RANGE.test(text);
}

/** Reads START, START-, -END or START-END within a record. As in samtools, an END of 0 is open. */
export function findRange(
  { name, length }: GenomeRecord,
  range: string,
): Omit<GenomeRegion, 'record'> {
  const bounds = RANGE.exec(range)?.groups;
  const [first, last] = [positionOf(bounds?.first), positionOf(bounds?.last) || Infinity];
  const startsAtZero = first === 0 && bounds?.first !== undefined && last < Infinity;
  if (!bounds || startsAtZero || last < first) {
    refuse('A region is NAME:START-END, where START is at least 1 and END is not below it.');
  }
  if (first > length) {
    refuse(`The region starts after the end of ${name}, which has ${length} bases.`);
  }
  return { start: Math.max(0, first - 1), end: Math.min(last, length) };
}

/** Reads NAME, NAME:START or NAME:START-END, 1-based and inclusive, as `samtools faidx` does. */
export function findRegion(records: GenomeRecord[], text: string, file: string): GenomeRegion {
  const readings = readingsOf(text);
  const named = readings.filter((reading) => records.some(({ name }) => name === reading.name));
  const [reading = named[0], rival] = named.filter(({ range }) => isRange(range));
  if (!reading) refuse(`${file} has no record named ${JSON.stringify(readings[0]?.name)}.`);
  const { name, range } = reading;
  if (rival) refuse(`The region is ambiguous: write {${rival.name}} or {${name}}:${range}.`);

  const matches = records.flatMap((record, index) => (record.name === name ? [index] : []));
  const [record = 0] = matches;
  if (matches.length > 1) {
    refuse(
      `The region is ambiguous: ${file} has ${matches.length} records named ${JSON.stringify(name)}.`,
    );
  }

  return { record, ...findRange(records[record] as GenomeRecord, range) };
}

/** The pieces of a FASTA record that holds some residues. */
export function* asFasta(header: string, residues: Iterable<string>): Generator<Uint8Array> {
  yield Buffer.from(`>${header}\n`);
  let unwritten = '';
  for (const piece of residues) {
    unwritten += piece;
    const whole = unwritten.length - (unwritten.length % LINE_RESIDUES);
    yield Buffer.from(unwritten.slice(0, whole).replace(FULL_LINES, '$&\n'));
    unwritten = unwritten.slice(whole);
  }
  if (unwritten) yield Buffer.from(`${unwritten}\n`);
}
