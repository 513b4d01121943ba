import { ColdframeError } from '../errors.js';
import type { GenomeRecord, GenomeRegion } from './genome-index.js';

const LINE_RESIDUES = 60;
const FULL_LINES = new RegExp(`.{${LINE_RESIDUES}}`, 'g');
const BRACED = /^\{(?<name>.*)\}(?::(?<range>[^:}]*))?$/s;
const RANGE = /^(?<first>\d[\d,]*)?(?:-(?<last>\d[\d,]*)?)?$/;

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

/** Reads NAME, NAME:START or NAME:START-END, 1-based and inclusive, as `samtools faidx` does. */
export function findRegion(records: GenomeRecord[], text: string, file: string): GenomeRegion {
  const readings = readingsOf(text);
  const named = readings.filter((reading) => records.some(({ name }) => name === reading.name));
  const [reading = named[0], rival] = named.filter(({ range }) => RANGE.test(range));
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

  const length = records[record]?.length ?? 0;
  if (range === '') return { record, start: 0, end: length };
  const bounds = RANGE.exec(range)?.groups;
  const first = Number(bounds?.first?.replaceAll(',', '') ?? 1);
  const last = Number(bounds?.last?.replaceAll(',', '') ?? Infinity);
  if (!bounds || first < 1 || last < first) {
    refuse('A region is NAME:START-END, where START is at least 1 and END is not below it.');
  }
  if (first > length)
    refuse(`The region starts after the end of ${name}, which has ${length} bases.`);
  return { record, start: first - 1, end: Math.min(last, length) };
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
