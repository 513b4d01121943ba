// Packs and restores gzipped strains, beside `gzip -6` writing them.
import { execFileSync } from 'node:child_process';
import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  SCRATCH,
  THREADS,
  coldframe,
  packCommand,
  printTable,
  secondsOf,
  sideBySide,
} from './support/measure.js';
import { strainWriter } from './support/strains.js';

const STRAINS = Number(process.env.COLDFRAME_STRAIN_COUNT ?? 200);
const ROUNDS = 3;

const plain = join(SCRATCH, 'plain');
const zipped = join(SCRATCH, 'zipped');
const restored = join(SCRATCH, 'restored');
const archive = (name: string): string => join(SCRATCH, `${name}.cfa`);
const bytesOf = (name: string): number => statSync(archive(name)).size;

strainWriter()(plain, STRAINS);
cpSync(plain, zipped, { recursive: true });
const gzipAll = `find "$0" -name '*.fasta' -print0 | xargs -0 -n 1 -P ${THREADS} gzip -6`;
const gzip = secondsOf(['sh', '-c', gzipAll, zipped]);
const exact = secondsOf(packCommand([zipped], archive('exact')));
const restore = secondsOf(
  coldframe('extract', '--skip-flush', archive('exact'), '-o', restored, '--threads', `${THREADS}`),
);
execFileSync('diff', ['-rq', zipped, join(restored, 'zipped')]);
const [unzipped = NaN, content = NaN] = sideBySide(ROUNDS, [
  { command: packCommand([plain], archive('plain')), output: archive('plain') },
  {
    command: packCommand([zipped], archive('content'), '--gzip', 'content'),
    output: archive('content'),
  },
]);

const times = (seconds: number, base: number, name: string): string[] => [
  seconds.toFixed(1),
  `${(seconds / base).toFixed(2)} × ${name}`,
];
printTable(
  [`${STRAINS} strains`, 'Seconds', 'Ratio', 'Target', 'Archive bytes'],
  [
    ['`gzip -6`', gzip.toFixed(1), '', '', ''],
    ['`pack`', ...times(exact, gzip, 'gzip'), '≤ 2', bytesOf('exact')],
    ['`extract`', ...times(restore, gzip, 'gzip'), '≤ 1', ''],
    ['`pack` of the plain files', unzipped.toFixed(1), '', '', bytesOf('plain')],
    ['`pack --gzip content`', ...times(content, unzipped, 'plain'), '≤ 2', bytesOf('content')],
  ],
);
