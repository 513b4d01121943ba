// How time and memory grow with the number of files.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import {
  COMPARISON_HEADINGS,
  SCRATCH,
  coldframe,
  comparisonCells,
  packCommand,
  printTable,
  resourcesOf,
  restoreContenders,
  secondsOf,
  zstdCommand,
} from './support/measure.js';
import { smallFilePath, writeSmallFiles } from './support/workloads.js';

const COUNTS = process.argv[3]?.split(',').map(Number) ?? [50_000, 500_000];

const runs = COUNTS.map((count) => {
  const [archive, tarball] = [join(SCRATCH, `${count}.cfa`), join(SCRATCH, `${count}.tar.zst`)];
  const source = writeSmallFiles(join(SCRATCH, 'study'), count);
  secondsOf(['sync']);
  const packed = resourcesOf(packCommand([source], archive, '--quiet'));
  secondsOf(zstdCommand([source], tarball));
  // Nothing is deleted between the runs, since ext4 is slow to use the inodes of such files again.
  const restored = restoreContenders(archive, tarball).map(
    ({ command, output, prepare }, index) => {
      prepare?.();
      const resources = resourcesOf(command);
      renameSync(output, `${output}-${count}-${index}`);
      return resources;
    },
  );
  const path = `study/${smallFilePath(count >> 1)}`;
  const one = secondsOf(
    coldframe('extract', '--skip-flush', archive, path, '-o', join(SCRATCH, `one-${count}`)),
  );
  return { count, packed, restored, one };
});
printTable(
  ['Files', 'Pack, s', 'Peak MB', 'Restore, peak MB', 'One file, s'],
  runs.map(({ count, packed, restored, one }) => [
    count,
    packed.seconds.toFixed(1),
    Math.round(packed.megabytes),
    Math.round(restored[0]?.megabytes ?? NaN),
    one.toFixed(2),
  ]),
);
printTable(
  ['Restoring, Coldframe / tar and zstd', ...COMPARISON_HEADINGS],
  runs.map(({ count, restored }) => [count, ...comparisonCells(restored)]),
);
