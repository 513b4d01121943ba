// What it costs to remove one genome, as the same files are spread over more commits.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { add, pack } from '../src/engine/index.js';
import { Random } from '../src/engine/samples/random.js';
import { SCRATCH, coldframe, median, printTable, resourcesOf } from './support/measure.js';

const COUNTS = [30, 100, 300];
const BASES = 100_000;
const CHANGES = 100;
const ROUNDS = 3;

const random = new Random(1);
const base = (): string => 'ACGT'.charAt(random.below(4));
const genome = Array.from({ length: BASES }, base);
const folder = join(SCRATCH, 'strains');
mkdirSync(folder);
const files = Array.from({ length: Math.max(...COUNTS) }, (_, index) => {
  for (let change = 0; change < CHANGES; change++) genome[random.below(BASES)] = base();
  const path = join(folder, `${index}.fa`);
  writeFileSync(path, `>${index}\n${genome.join('').replace(/.{60}/g, '$&\n')}\n`);
  return path;
});

function removalSeconds(archive: string): number {
  const copy = join(SCRATCH, 'copy.cfa');
  return median(
    Array.from({ length: ROUNDS }, () => {
      copyFileSync(archive, copy);
      return resourcesOf(coldframe('remove', copy, '7.fa')).processorSeconds;
    }),
  );
}

const [grown, single] = [join(SCRATCH, 'grown.cfa'), join(SCRATCH, 'single.cfa')];
const rows: (string | number)[][] = [];
for (const [index, file] of files.entries()) {
  await (index === 0 ? pack([file], grown) : add(grown, [file]));
  if (!COUNTS.includes(index + 1)) continue;
  await pack(files.slice(0, index + 1), single, { force: true });
  const [many, one] = [removalSeconds(grown), removalSeconds(single)];
  rows.push([index + 1, many.toFixed(2), one.toFixed(2), (many / one).toFixed(2)]);
}
printTable(['Genomes', 'A commit each, s', 'One commit, s', 'Ratio'], rows);
