// How time and memory grow with the collection. It needs 12 GB of room in the temporary folder.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Random } from '../src/engine/samples/random.js';
import {
  SCRATCH,
  THREADS,
  coldframe,
  packCommand,
  printTable,
  resourcesOf,
} from './support/measure.js';
import { fastaRecord, randomBases, strainWriter } from './support/strains.js';

const [FEW, MANY] = [200, 2000];
const [UNRELATED, UNRELATED_BASES] = [30, 5_000_000];
const SMALL_MEMORY = ['--memory', '256M'];

const archive = join(SCRATCH, 'a.cfa');
const restored = join(SCRATCH, 'restored');

function roundTrip(name: string, folder: string, ...flags: string[]): (string | number)[] {
  const pack = resourcesOf(packCommand([folder], archive, '--force', ...flags));
  const extract = resourcesOf(
    coldframe('extract', '--skip-flush', archive, '-o', restored, '--threads', `${THREADS}`),
  );
  execFileSync('diff', ['-rq', folder, join(restored, basename(folder))]);
  rmSync(restored, { recursive: true });
  return [
    [name, ...flags].join(' '),
    readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0),
    statSync(archive).size,
    ...[pack, extract].flatMap(({ seconds, megabytes }) => [
      seconds.toFixed(1),
      Math.round(megabytes),
    ]),
  ];
}

const strains = join(SCRATCH, 'strains');
const writeStrains = strainWriter();
writeStrains(strains, FEW);
const rows = [roundTrip('200 strains', strains)];
writeStrains(strains, MANY - FEW);
rows.push(
  roundTrip('2,000 strains', strains),
  roundTrip('2,000 strains', strains, ...SMALL_MEMORY),
);

const unrelated = join(SCRATCH, 'unrelated');
mkdirSync(unrelated);
const random = new Random(2);
for (let index = 0; index < UNRELATED; index++) {
  const bases = randomBases(random, UNRELATED_BASES);
  writeFileSync(join(unrelated, `${index}.fasta`), fastaRecord(`random${index}`, bases));
}
rows.push(
  roundTrip('Random bases', unrelated),
  roundTrip('Random bases', unrelated, ...SMALL_MEMORY),
);

printTable(['Run', 'Bytes', 'Archive', 'Pack, s', 'Peak MB', 'Restore, s', 'Peak MB'], rows);
