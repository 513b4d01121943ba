// Whether a set's memory follows a part. COLDFRAME_BENCH_FILES names a folder that keeps the files between runs.
import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../src/engine/base/wording.js';
import { SCRATCH, coldframe, packCommand, printTable, resourcesOf } from './support/measure.js';
import { writeSmallFiles } from './support/workloads.js';

const COUNTS = process.argv[3]?.split(',').map(Number) ?? [1_000_000, 10_000_000];
const FILES_PER_SITE = 1_000_000;
const HOME = process.env.COLDFRAME_BENCH_FILES ?? SCRATCH;

function sitesOf(count: number): string[] {
  return Array.from({ length: Math.ceil(count / FILES_PER_SITE) }, (_, site) => {
    const files = Math.min(FILES_PER_SITE, count - site * FILES_PER_SITE);
    const folder = join(HOME, `site-${site}-${files}`);
    if (!existsSync(folder))
      renameSync(writeSmallFiles(`${folder}.new`, files, site * FILES_PER_SITE), folder);
    return folder;
  });
}

const rows = COUNTS.map((count) => {
  const set = join(SCRATCH, `${count}.cfs`);
  const commands = [
    packCommand(sitesOf(count), set, '--part-size', '1G'),
    coldframe('list', set),
    coldframe('verify', set),
  ];
  const peaks = commands.map((command) => Math.round(resourcesOf(command).megabytes));
  const indexBytes = statSync(join(set, 'index.cfi')).size;
  rmSync(set, { recursive: true });
  return [grouped(count), ...peaks, Math.round(indexBytes / 1e6)];
});
printTable(['Files', 'Pack, peak MB', 'List, peak MB', 'Verify, peak MB', 'Index, MB'], rows);
