// Synthetic sequencing runs.
import { Random } from '../../src/engine/samples/random.js';

export interface Read {
  name: string;
  bases: string;
  qualities: string;
  /** Where its first base on the forward strand came from. */
  position: number;
  isReverse: boolean;
}

export interface RunSettings {
  pairs: number;
  length?: number;
  genomeBases?: number;
  /** One base in this many is deleted. */
  deletionSpacing?: number;
  seed?: number;
}

const reversed = (text: string) => Array.from(text).reverse().join('');
const otherStrand = (bases: string) =>
  reversed(bases).replace(/[ACGT]/g, (base) => 'TGCA'['ACGT'.indexOf(base)]!);

/** Mates follow each other, and overlap by about half. */
export function sequencingRun(settings: RunSettings): Read[] {
  const { pairs, length = 100, genomeBases = 20_000, deletionSpacing = 1e6, seed = 1 } = settings;
  const random = new Random(seed);
  const genome = Array.from({ length: genomeBases }, () => 'ACGT'[random.below(4)]).join('');
  const read = (name: string, position: number, isReverse: boolean): Read => {
    const forward = genome.slice(position, position + length);
    let [bases, qualities, quality] = ['', '', 38];
    for (const base of isReverse ? otherStrand(forward) : forward) {
      if (random.below(deletionSpacing) === 0) continue;
      if (random.below(4) === 0) quality = Math.max(3, 40 - random.below(6) * random.below(8));
      const isUncalled = random.below(2000) === 0;
      const isWrong = random.below(10 * quality) === 0;
      bases += isUncalled ? 'N' : isWrong ? 'ACGT'[random.below(4)] : base;
      qualities += String.fromCharCode(33 + (isUncalled ? 2 : quality));
    }
    return { name, bases, qualities, position, isReverse };
  };
  let y = 1000;
  return Array.from({ length: pairs }, () => {
    const name = `M01:7:AB3CD:1:1101:${1000 + random.below(20_000)}:${(y += random.below(9))}`;
    const start = random.below(genomeBases - 2 * length);
    const mateStart = start + (length >> 1) + random.below(9);
    return [read(`${name} 1:N:0`, start, false), read(`${name} 2:N:0`, mateStart, true)];
  }).flat();
}

export function fastq(reads: Read[], plus: (read: Read) => string = () => '') {
  return reads
    .map((read) => `@${read.name}\n${read.bases}\n+${plus(read)}\n${read.qualities}\n`)
    .join('');
}

/** Sorted by position, with clips, indels, unmapped reads and tags of every type. */
export function sam(reads: Read[]) {
  const lines = reads.map(({ name, bases, qualities, position, isReverse }, index) => {
    const mate = reads[index ^ 1]!;
    const { length } = bases;
    const isUnmapped = index % 23 === 0;
    const span = Math.abs(mate.position - position) + length;
    const cigars = [`20S${length - 20}M`, `5H30M2I2D${length - 32}M`, `40=9N${length - 40}X`];
    const fields = [
      name.split(' ')[0],
      (isReverse ? 147 : 99) + (isUnmapped ? 4 : 0),
      'chr1',
      position + (index % 16 === 0 ? 21 : 1),
      isUnmapped ? 0 : 60,
      isUnmapped ? '*' : (cigars[index % 16] ?? `${length}M`),
      index % 31 === 0 ? 'chr2' : '=',
      mate.position + 1,
      isReverse ? -span : span,
      index % 37 === 0 ? '*' : isReverse ? otherStrand(bases) : bases,
      index % 37 === 0 || index % 41 === 0 ? '*' : isReverse ? reversed(qualities) : qualities,
      `NM:i:${index % 3}\tAS:i:${(index % 7) * 90 - 200}\tRG:Z:lane${index % 2}\tMD:Z:${index % 50}A9`,
      ...(index % 29 === 0
        ? [
            `XI:i:${70_000 * index}\tde:f:0.25\ttp:A:P\tXH:H:1AE3\tML:B:s,1,-2,${index % 99}\tOQ:Z:${qualities}`,
          ]
        : []),
    ];
    return { position: Number(fields[3]), text: `${fields.join('\t')}\n` };
  });
  const header = '@HD\tVN:1.6\tSO:coordinate\n@SQ\tSN:chr1\tLN:9000000\n@SQ\tSN:chr2\tLN:9000000\n';
  return (
    header +
    lines
      .sort((a, b) => a.position - b.position)
      .map(({ text }) => text)
      .join('')
  );
}

function wrapped(text: string) {
  return text.replace(/(.{60})(?=.)/g, '$1\n');
}

const changed = (change: (read: Read) => Partial<Read>) => (reads: Read[]) =>
  fastq(reads.map((read) => ({ ...read, ...change(read) })));

/** The same reads as other programs write them. */
export const FASTQ_FORMS: Record<string, (reads: Read[]) => string> = {
  crlf: (reads) => fastq(reads).replaceAll('\n', '\r\n'),
  'repeated-names': (reads) => fastq(reads, ({ name }) => name),
  comments: (reads) => fastq(reads, ({ name }) => name.split(' ')[0]!),
  wrapped: changed(({ bases, qualities }) => ({
    bases: wrapped(bases),
    qualities: wrapped(qualities),
  })),
  dots: changed(({ bases }) => ({ bases: bases.replaceAll('N', '.') })),
  'lower-case': changed(({ bases }) => ({ bases: bases.toLowerCase() })),
  rna: changed(({ bases }) => ({ bases: bases.replaceAll('T', 'U') })),
  'offset-64': changed(({ qualities }) => ({
    qualities: qualities.replace(/./g, (quality) =>
      String.fromCharCode(quality.charCodeAt(0) + 31),
    ),
  })),
  'blank-lines': (reads) => reads.map((read) => `${fastq([read])}\n`).join(''),
  'empty-read': (reads) => `@none\n\n+\n\n${fastq(reads)}`,
  'cut-off': (reads) => fastq(reads).slice(0, -130),
  'no-last-line-feed': (reads) => fastq(reads).slice(0, -1),
  'split-off': (reads) => fastq(reads).slice(70),
};

const inColours = (bases: string) =>
  `T${bases.replace(/./g, (base) => '.0123'['NACGT'.indexOf(base)]!)}`;

/** Forms that need more than another spelling of the same model. */
export const RARE_FASTQ_FORMS: Record<string, (reads: Read[]) => string> = {
  colours: changed(({ bases, qualities }) => ({
    bases: inColours(bases),
    qualities: `!${qualities}`,
  })),
  'colours-without-primer-quality': changed(({ bases }) => ({ bases: inColours(bases) })),
  'masked-by-quality': changed(({ bases, qualities }) => ({
    bases: bases.replace(/./g, (base, at: number) =>
      qualities[at]! < '5' ? base.toLowerCase() : base,
    ),
  })),
};
