import { Random } from './random.js';

const CHROMOSOME_BASES = 520_000;
const PLASMID_BASES = 24_000;
const LINE_BASES = 80;
/** More A and T than C and G, as in many bacteria. */
const BASES = Buffer.from('AAATTTCCGG');
const COMPLEMENTS: Record<string, string> = { A: 'T', C: 'G', G: 'C', T: 'A' };

/** Between a strain and its parent. */
const MEAN_BASES_BETWEEN_CHANGES = 700;
const INDEL_SHARE = 0.1;
const ISLAND_BASES = 18_000;
const INVERSION_BASES = 30_000;

function newBases(random: Random, count: number): string {
  return Buffer.alloc(count)
    .map(() => BASES[random.below(BASES.length)] ?? 0)
    .toString();
}

/** Substitutions, and a few short insertions and deletions. */
function mutate(random: Random, sequence: string): string {
  const parts: string[] = [];
  for (let at = 0; at < sequence.length;) {
    const kept = random.below(2 * MEAN_BASES_BETWEEN_CHANGES);
    const isIndel = random.between(0, 1) < INDEL_SHARE;
    const [removed, added] = isIndel ? [random.below(10), random.below(10)] : [1, 1];
    parts.push(sequence.slice(at, at + kept), newBases(random, added));
    at += kept + removed;
  }
  return parts.join('');
}

function replaceSomewhere(
  random: Random,
  sequence: string,
  length: number,
  change: (part: string) => string,
): string {
  const start = random.below(sequence.length - length);
  const end = start + length;
  return sequence.slice(0, start) + change(sequence.slice(start, end)) + sequence.slice(end);
}

function reverseComplement(sequence: string): string {
  return Array.from(sequence, (base) => COMPLEMENTS[base])
    .reverse()
    .join('');
}

function record(name: string, sequence: string): string {
  const lines = sequence.match(new RegExp(`.{1,${LINE_BASES}}`, 'g')) ?? [];
  return [`>${name} synthetic`, ...lines, ''].join('\n');
}

/** FASTA files of strains that each descend from an earlier one, and gain an island of new genes. */
export function syntheticStrains(seed: number, count: number): string[] {
  const random = new Random(seed);
  const chromosomes = [newBases(random, CHROMOSOME_BASES)];
  const plasmid = newBases(random, PLASMID_BASES);
  while (chromosomes.length < count) {
    const drifted = mutate(random, chromosomes[random.below(chromosomes.length)] ?? '');
    const inverted = replaceSomewhere(random, drifted, INVERSION_BASES, reverseComplement);
    chromosomes.push(replaceSomewhere(random, inverted, 0, () => newBases(random, ISLAND_BASES)));
  }
  return chromosomes.map(
    (chromosome) => record('chromosome', chromosome) + record('plasmid', mutate(random, plasmid)),
  );
}
