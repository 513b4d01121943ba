// Packing and restoring 900 MB, beside tar and zstd.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  COMPARISON_HEADINGS,
  CORPUS,
  SCRATCH,
  comparisonCells,
  packCommand,
  printTable,
  resourcesSideBySide,
  restoreContenders,
  secondsOf,
  zstdCommand,
} from './support/measure.js';
import { WORKLOADS } from './support/workloads.js';

const ROUNDS = 3;

const [ours, theirs] = [join(SCRATCH, 'a.cfa'), join(SCRATCH, 'a.tar.zst')];
const prepare = (): void => void secondsOf(['sync']);
const rows = Object.entries(WORKLOADS).flatMap(([name, write]) => {
  const source = write(join(SCRATCH, 'study'), CORPUS);
  const packing = resourcesSideBySide(ROUNDS, [
    { command: packCommand([source], ours, '--quiet'), output: ours, prepare },
    { command: zstdCommand([source], theirs), output: theirs, prepare },
  ]);
  rmSync(source, { recursive: true });
  const restoring = resourcesSideBySide(ROUNDS, restoreContenders(ours, theirs));
  return [
    [`Pack ${name}`, ...comparisonCells(packing)],
    [`Restore ${name}`, ...comparisonCells(restoring)],
  ];
});
printTable(['Coldframe / tar and zstd', ...COMPARISON_HEADINGS], rows);
