// 200 simulated strains: the checked pack beside `tar | zstd -3` and `zstd -t`, then reading and adding.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  SCRATCH,
  THREADS,
  coldframe,
  packCommand,
  printTable,
  resourcesOf,
  secondsOf,
  sideBySide,
  zstdCommand,
  type Command,
} from './support/measure.js';
import { strainWriter } from './support/strains.js';

const ROUNDS = 3;
const [STRAINS, ADDED] = [200, 10];
const LAST = 'strains/strain00200.fasta';

const inScratch = (name: string): string => join(SCRATCH, name);
const [strains, more] = [inScratch('strains'), inScratch('more')];
const [archive, tar, together] = [inScratch('a.cfa'), inScratch('a.zst'), inScratch('all.cfa')];
const writeStrains = strainWriter();
writeStrains(strains, STRAINS);
writeStrains(more, ADDED);

const bytesOf = (path: string): number => statSync(path).size;
const pack = packCommand([strains], archive, '--force');
const [packSeconds = NaN, zstdSeconds = NaN] = sideBySide(ROUNDS, [
  { command: pack, output: archive },
  { command: zstdCommand([strains], tar), output: tar },
]);
const packedBytes = bytesOf(archive);
printTable(
  ['200 strains', 'Seconds', 'Share of its time', 'Bytes', 'Peak memory, MB'],
  [
    ['tar and zstd', zstdSeconds.toFixed(2), '', bytesOf(tar), ''],
    [
      'Checked pack',
      packSeconds.toFixed(2),
      (packSeconds / zstdSeconds).toFixed(2),
      packedBytes,
      Math.round(resourcesOf(pack).megabytes),
    ],
  ],
);

const [, record] = /^>(\S+)/.exec(readFileSync(inScratch(LAST), 'latin1')) ?? [];
const timed = (name: string, command: Command): string[] => [name, secondsOf(command).toFixed(2)];
printTable(
  ['Read back, process start included', 'Seconds'],
  [
    timed('The last strain', coldframe('cat', archive, LAST)),
    timed('A region of it', coldframe('cat', archive, LAST, '--region', `${record}:1-500`)),
  ],
);

const packAll = timed('Pack all 210', packCommand([strains, more], together));
const add = timed('Add 10 to 200', coldframe('add', archive, more, '--threads', `${THREADS}`));
printTable(
  ['Ten more strains', 'Seconds', 'Bytes that they cost'],
  [
    [...packAll, bytesOf(together) - packedBytes],
    [...add, bytesOf(archive) - packedBytes],
  ],
);
