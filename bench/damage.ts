// A seeded campaign of injuries to archives with random histories. COLDFRAME_INJURIES sets how many.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { campaign } from './campaign/campaign.js';
import { KINDS } from './campaign/injury.js';
import { printTable } from './support/measure.js';

const INJURIES = Number(process.env.COLDFRAME_INJURIES ?? 100_000);
const FIRST_SEED = Number(process.env.COLDFRAME_FIRST_SEED ?? 1);
const INJURIES_EACH = 100;
/** Syncing to a drive would take most of the time, and show nothing here. */
const SCRATCH = fs.existsSync('/dev/shm') ? '/dev/shm' : tmpdir();

process.env.SOURCE_DATE_EPOCH = '1000000000';
const folder = fs.mkdtempSync(join(SCRATCH, 'coldframe-campaign-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

const seeds = Array.from(
  { length: Math.ceil(INJURIES / INJURIES_EACH) },
  (_, at) => FIRST_SEED + at,
);
const totals = new Map<string, number[]>(
  [...KINDS, 'two or three together', 'all'].map((kind) => [kind, []]),
);
for await (const result of campaign(seeds, INJURIES_EACH, folder)) {
  const { promised, mended, shortened, filesRestored, faults } = result;
  const counts = [1, promised, mended, shortened, filesRestored, faults.length].map(Number);
  for (const kind of [result.kind, 'all']) {
    const before = totals.get(kind) ?? [];
    totals.set(
      kind,
      counts.map((count, at) => count + (before[at] ?? 0)),
    );
  }
  for (const fault of faults) console.error(`${fault}: ${result.story}`);
  if (faults.length > 0) process.exitCode = 1;
}
printTable(
  [
    'Injury',
    'Trials',
    'Promised',
    'Mended exactly',
    'Last commit gone',
    'Files restored',
    'Faults',
  ],
  Array.from(totals, ([kind, counts]) => [kind, ...counts]),
);
