// Finds reads in any stretch of a FASTQ, SAM or BAM file. None of them has an index by read.
import type { SequenceRead } from './views.js';

/** The read that starts at `at`, and where the next may start. `isLast`: the file ends with the bytes. */
type Parser = (
  bytes: Buffer,
  at: number,
  isLast: boolean,
) => [SequenceRead, end: number] | undefined;

interface ReadFormat {
  parse: Parser;
  /** The next place after `at` at which a read could start. */
  next(bytes: Buffer, at: number): number;
}

const NEWLINE = 10;
/** Colour space has digits for bases. */
const BASES = /^[A-Za-z0-3.*=~-]*$/;
const QUALITIES = /^[!-~]*$/;

function nextLine(bytes: Buffer, at: number): number {
  return bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
}

/** Gives one line after another, and nothing for one that may go on beyond the bytes. */
function lineReader(
  bytes: Buffer,
  at: number,
  isLast: boolean,
): { take(): string | undefined; at: number } {
  return {
    at,
    take() {
      const [start, end] = [this.at, nextLine(bytes, this.at)];
      if (start >= end || (bytes[end - 1] !== NEWLINE && !isLast)) return undefined;
      this.at = end;
      return bytes.toString('utf8', start, end).replace(/\r?\n?$/, '');
    },
  };
}

const parseFastq: Parser = (bytes, at, isLast) => {
  const lines = lineReader(bytes, at, isLast);
  const name = /^\ufeff?@(.*)/.exec(lines.take() ?? '')?.[1];
  if (name === undefined) return undefined;
  let [bases, qualities, line] = ['', '', lines.take()];
  for (; line !== undefined && BASES.test(line); line = lines.take()) bases += line;
  if (!line?.startsWith('+')) return undefined;
  // A quality may be a "@" or a "+", so only their count says where they end.
  do qualities += (line = lines.take()) ?? '';
  while (line && qualities.length < bases.length);
  const isCutOff = line === undefined && isLast;
  const isSound = (qualities.length === bases.length || isCutOff) && QUALITIES.test(qualities);
  return isSound ? [{ name, bases, qualities }, lines.at] : undefined;
};

const SamField = { name: 0, bases: 9, qualities: 10 } as const;

const parseSam: Parser = (bytes, at, isLast) => {
  const lines = lineReader(bytes, at, isLast);
  const fields = lines.take()?.split('\t', SamField.qualities + 1) ?? [];
  const [name = '@', bases = '', qualities] = Object.values(SamField).map((field) => fields[field]);
  if (name.startsWith('@') || qualities === undefined || !BASES.test(bases)) return undefined;
  const stated = (text: string): string => (text === '*' ? '' : text);
  return [{ name, bases: stated(bases), qualities: stated(qualities) }, lines.at];
};

/** From the start of a record, with its length. */
const BamAt = { reference: 4, position: 8, nameBytes: 12, steps: 16, bases: 20, name: 36 } as const;
const BAM_BASES = '=ACMGRSVTWYHKDBN';
const BAM_NAME = /^[!-?A-~]+\0$/;
const NO_QUALITY = 255;
const PHRED_OFFSET = 33;

const parseBam: Parser = (bytes, at) => {
  if (at + BamAt.name >= bytes.length) return undefined;
  const end = at + 4 + bytes.readUInt32LE(at);
  const nameEnd = at + BamAt.name + bytes.readUInt8(at + BamAt.nameBytes);
  const count = bytes.readUInt32LE(at + BamAt.bases);
  const basesAt = nameEnd + 4 * bytes.readUInt16LE(at + BamAt.steps);
  const qualitiesAt = basesAt + Math.ceil(count / 2);
  if (end > bytes.length || qualitiesAt + count > end) return undefined;
  const isPlaced = [BamAt.reference, BamAt.position].every(
    (field) => bytes.readInt32LE(at + field) >= -1,
  );
  const name = bytes.toString('latin1', at + BamAt.name, nameEnd);
  if (!isPlaced || !BAM_NAME.test(name)) return undefined;
  const letters = Buffer.alloc(count).map((_, index) =>
    BAM_BASES.charCodeAt(((bytes[basesAt + (index >> 1)] ?? 0) >> (index % 2 ? 0 : 4)) & 15),
  );
  const scores = bytes.subarray(qualitiesAt, qualitiesAt + count);
  const text = (codes: Uint8Array): string => Buffer.from(codes).toString('latin1');
  const qualities =
    scores[0] === NO_QUALITY ? '' : text(scores.map((score) => score + PHRED_OFFSET));
  return [{ name: name.slice(0, -1), bases: text(letters), qualities }, end];
};

const FORMATS = new Map<string, ReadFormat>([
  ['FASTQ', { parse: parseFastq, next: nextLine }],
  ['SAM', { parse: parseSam, next: nextLine }],
  ['BAM', { parse: parseBam, next: (_, at) => at + 1 }],
]);

export function holdsReads(format: string): boolean {
  return FORMATS.has(format);
}

export interface PlacedRead {
  read: SequenceRead;
  start: number;
  end: number;
}

/** The reads that lie whole in some bytes. Unless those start the file, their first byte is only context. */
export function* readsIn(
  format: string,
  bytes: Buffer,
  { isFirst, isLast }: Record<'isFirst' | 'isLast', boolean>,
): Generator<PlacedRead> {
  const { parse, next } = FORMATS.get(format) as ReadFormat;
  for (let start = isFirst ? 0 : next(bytes, 0); start < bytes.length;) {
    const [read, end = next(bytes, start)] = parse(bytes, start, isLast) ?? [];
    if (read) yield { read, start, end };
    start = end;
  }
}
