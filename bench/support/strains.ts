// Simulated draft assemblies of one species. COLDFRAME_STRAINS names a folder to use in their place.
import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../src/engine/samples/random.js';
import { CORPUS } from './measure.js';

const FOUNDER = 'genome/s-aureus/COL.fasta';
const LETTERS = Buffer.from('ACGT');
const LINE_FEED = 0x0a;
const LINE_BASES = 80;
const MEAN_BASES_BETWEEN_CHANGES = 10_000;
const MEAN_CONTIG_BASES = 75_000;
/** How many strains can still have descendants. */
const LIVING = 200;
/** Each kind of change replaces some bases with new ones, up to this many. */
const CHANGES = [
  { chance: 0.002, longest: 20_000 },
  { chance: 0.1, longest: 8 },
];

const COMPLEMENTS = new Uint8Array(256).map(
  (_, byte) => LETTERS[3 - LETTERS.indexOf(byte)] ?? byte,
);

export function randomBases(random: Random, count: number): Uint8Array {
  return new Uint8Array(count).map(() => LETTERS[random.below(LETTERS.length)] ?? 0);
}

function childOf(random: Random, parent: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = [];
  for (let at = 0; at < parent.length;) {
    parts.push(parent.subarray(at, (at += random.below(2 * MEAN_BASES_BETWEEN_CHANGES))));
    const draw = random.between(0, 1);
    const change = CHANGES.find(({ chance }) => draw < chance);
    const length = (): number => (change ? random.below(change.longest) : 1);
    parts.push(randomBases(random, length()));
    at += length();
  }
  return Buffer.concat(parts);
}

export function fastaRecord(header: string, bases: Uint8Array): Buffer {
  const lines = Buffer.alloc(bases.length + Math.ceil(bases.length / LINE_BASES), LINE_FEED);
  for (let at = 0; at < bases.length; at += LINE_BASES) {
    lines.set(bases.subarray(at, at + LINE_BASES), at + at / LINE_BASES);
  }
  return Buffer.concat([Buffer.from(`>${header}\n`), lines]);
}

/** Contigs in no order, on either strand. */
function assemblyOf(random: Random, genome: Uint8Array, name: string): Buffer {
  const contigs: { rank: number; bases: Uint8Array }[] = [];
  for (let at = 0; at < genome.length;) {
    const bases = genome.subarray(at, (at += 1 + random.below(2 * MEAN_CONTIG_BASES)));
    const flipped = random.below(2) === 1;
    contigs.push({
      rank: random.between(0, 1),
      bases: flipped ? bases.toReversed().map((base) => COMPLEMENTS[base] ?? 0) : bases,
    });
  }
  contigs.sort((a, b) => a.rank - b.rank);
  return Buffer.concat(
    contigs.map(({ bases }, index) =>
      fastaRecord(`${name}_${index + 1} length=${bases.length}`, bases),
    ),
  );
}

/** Adds the next `count` strains of one series to a folder at each call. */
export function strainWriter(): (folder: string, count: number) => void {
  const given = process.env.COLDFRAME_STRAINS;
  const givenNames = given ? readdirSync(given).sort() : [];
  const founder = readFileSync(join(CORPUS, FOUNDER), 'latin1').replace(/^>.*|\s/gm, '');
  const living: Uint8Array[] = [Buffer.from(founder, 'latin1')];
  const random = new Random(1);
  let written = 0;

  return (folder, count) => {
    mkdirSync(folder, { recursive: true });
    for (const end = written + count; written < end; written++) {
      const name = `strain${String(written + 1).padStart(5, '0')}`;
      const path = join(folder, `${name}.fasta`);
      if (given) {
        const source = givenNames[written];
        if (source === undefined) throw new Error(`${given} holds fewer than ${end} files.`);
        copyFileSync(join(given, source), path);
        continue;
      }
      const genome = childOf(random, living[random.below(living.length)] ?? LETTERS);
      living[living.length < LIVING ? living.length : random.below(LIVING)] = genome;
      writeFileSync(path, assemblyOf(random, genome, name));
    }
  };
}
