// A seeded campaign of injuries to archives with random histories. COLDFRAME_INJURIES sets how many.
// COLDFRAME_TALLIES names a file that keeps each seed's counts, so a long campaign can be run in parts.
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
const TALLIES = process.env.COLDFRAME_TALLIES ?? join(folder, 'tallies');

/** For each kind of injury, the counts of the table's columns. */
type Tally = Record<string, number[]>;

function addTo(tally: Tally, kind: string, counts: number[]): void {
  tally[kind] = counts.map((count, at) => count + (tally[kind]?.[at] ?? 0));
}

async function tallyOf(seed: number): Promise<Tally> {
  const tally: Tally = {};
  let isSound = true;
  for await (const result of campaign([seed], INJURIES_EACH, folder)) {
    const { kind, promised, mended, shortened, filesRestored, faults, story } = result;
    addTo(tally, kind, [1, promised, mended, shortened, filesRestored, faults.length].map(Number));
    for (const fault of faults) console.error(`${fault}: ${story}`);
    isSound &&= faults.length === 0;
  }
  // A seed that found a fault is not kept, so that it runs again after the fix.
  if (isSound) fs.appendFileSync(TALLIES, `${JSON.stringify([seed, tally])}\n`);
  else process.exitCode = 1;
  return tally;
}

const lines = fs.readFileSync(TALLIES, { encoding: 'utf8', flag: 'a+' }).match(/.+/g) ?? [];
const kept = new Map(lines.map((line) => JSON.parse(line) as [number, Tally]));
const totals: Tally = Object.fromEntries(
  [...KINDS, 'two or three together', 'all'].map((kind) => [kind, []]),
);
for (let seed = FIRST_SEED; seed < FIRST_SEED + INJURIES / INJURIES_EACH; seed++) {
  for (const [kind, counts] of Object.entries(kept.get(seed) ?? (await tallyOf(seed)))) {
    addTo(totals, kind, counts);
    addTo(totals, 'all', counts);
  }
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
  Object.entries(totals).map(([kind, counts]) => [kind, ...counts]),
);
