// How time and memory grow with the number of files.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  SCRATCH,
  THREADS,
  coldframe,
  packCommand,
  printTable,
  resourcesOf,
  secondsOf,
} from './support/measure.js';

const COUNTS = process.argv[3]?.split(',').map(Number) ?? [50_000, 500_000];
const FILES_PER_FOLDER = 1000;

const folderOf = (index: number): string => `study/session-${Math.floor(index / FILES_PER_FOLDER)}`;
const pathOf = (index: number): string => `${folderOf(index)}/trial-${index}.csv`;

function writeFiles(count: number): void {
  for (let index = 0; index < count; index++) {
    if (index % FILES_PER_FOLDER === 0)
      mkdirSync(join(SCRATCH, folderOf(index)), { recursive: true });
    const rows = Array.from(
      { length: 10 + (index % 40) },
      (_, row) => `${index},${row},${Math.sin(index + row).toFixed(4)}\n`,
    );
    writeFileSync(join(SCRATCH, pathOf(index)), rows.join(''));
  }
}

const rows = COUNTS.map((count) => {
  const [archive, out] = [join(SCRATCH, `${count}.cfa`), join(SCRATCH, `out-${count}`)];
  writeFiles(count);
  secondsOf(['sync']);
  const packed = resourcesOf(packCommand([join(SCRATCH, 'study')], archive, '--quiet'));
  const restored = resourcesOf(coldframe('extract', archive, '-o', out, '--threads', `${THREADS}`));
  const one = secondsOf(coldframe('extract', archive, pathOf(count >> 1), '-o', `${out}-one`));
  rmSync(archive);
  return [
    count,
    packed.seconds.toFixed(1),
    Math.round(packed.megabytes),
    restored.seconds.toFixed(1),
    Math.round(restored.megabytes),
    one.toFixed(2),
  ];
});
printTable(['Files', 'Pack, s', 'Peak MB', 'Restore, s', 'Peak MB', 'One file, s'], rows);
