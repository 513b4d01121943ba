// The copies of docs/format/reads.md.
import { item, must } from '../../refusal.js';
import { Flag, copySteps, type Read } from './read.js';

const LETTERS = Buffer.from('ACGT');

const complement = (letter: number): number => LETTERS[3 - LETTERS.indexOf(letter)] ?? letter;
const strandOf = ({ alignment }: Read): number => (alignment?.flag ?? 0) & Flag.reverse;

export function fillCopies(reads: Read[], letters: Buffer, qualities: Buffer): void {
  for (const [index, read] of reads.entries()) {
    let at = index;
    for (let steps = copySteps(read.style); steps > 0; steps--) {
      const { mate } = item(reads, at);
      must(mate > 0, 'a copy has no original');
      at -= mate;
    }
    if (at === index) continue;
    const original = item(reads, at);
    must(original.length === read.length, 'a copy differs in length');
    const copyIn = (column: Buffer): Buffer => {
      column.copy(column, read.start, original.start, original.start + read.length);
      return column.subarray(read.start, read.start + read.length);
    };
    const [ownLetters, ownQualities] = [copyIn(letters), copyIn(qualities)];
    if (strandOf(original) === strandOf(read)) continue;
    ownLetters.set(ownLetters.map(complement).reverse());
    ownQualities.reverse();
  }
}
