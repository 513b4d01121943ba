// The memory that very large files take, and the time to view a part of a recording or a volume.
import { execFileSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { inspect, withArchive, type Inspector } from '../src/engine/index.js';
import type { Viewer } from '../src/engine/inspect/viewer.js';
import { filesOf, samplesIn, writeRecording, writeRepeated } from './support/large-files.js';
import {
  SCRATCH,
  THREADS,
  coldframe,
  median,
  packCommand,
  printTable,
  resourcesOf,
} from './support/measure.js';

const BYTES = Number(process.argv[3] ?? 2e9);
const PLAIN_BYTES = 2.5 * BYTES;
const VIEWS = 9;
const SECONDS_SHOWN = 10;
const COLUMNS = 1600;

function writeVolume(): string {
  const { samples, unit } = samplesIn(filesOf('ct/dicom-ct-chest-lidc0314'));
  const slices = (Math.ceil(BYTES / samples.length) * samples.length) / unit;
  const header = `NRRD0004\ntype: short\ndimension: 3\nsizes: 512 512 ${slices}\nendian: little\nencoding: raw\n\n`;
  return writeRepeated('large.nrrd', header, samples, BYTES);
}

/** Both sides and their difference, at a share of the way through the file. */
async function viewAt(inspector: Inspector, place: number): Promise<unknown> {
  const { view } = inspector.describe();
  if (view?.kind === 'volume') return inspector.slice(Math.floor(place * view.slices));
  if (view?.kind !== 'recording') throw new Error('The file has no view.');
  const start = place * view.duration;
  const channels = view.channels.map((_, index) => index);
  return inspector.traces({ start, end: start + SECONDS_SHOWN, columns: COLUMNS, channels });
}

/** A plane across the slices reads them all. The next one is among those that were kept. */
async function timeCoronalCuts(viewer: Viewer): Promise<number[]> {
  const times: number[] = [];
  for (const index of [256, 257]) {
    const started = performance.now();
    await viewer.section({ plane: 1, index, volume: 0 });
    times.push(Math.round(performance.now() - started));
  }
  return times;
}

async function measure(label: string, file: string): Promise<(string | number)[]> {
  const archivePath = `${file}.cfa`;
  const packed = resourcesOf(packCommand([file], archivePath, '--quiet'));
  // The disk would still be busy with the file that this script has just made.
  execFileSync('sync');
  const times: number[] = [];
  for (let view = 0; view < VIEWS; view++) {
    // Opened anew each time, so that no frame is in a cache.
    const started = performance.now();
    await withArchive(archivePath, {}, (archive) =>
      viewAt(inspect(archive, basename(file), file), (view + 0.5) / VIEWS),
    );
    times.push(performance.now() - started);
  }
  const cutMs = await withArchive<(number | string)[]>(archivePath, {}, (archive) => {
    const viewer = inspect(archive, basename(file), file) as Viewer;
    return viewer.describe().view?.kind === 'volume' ? timeCoronalCuts(viewer) : ['', ''];
  });
  const gigabytes = (statSync(file).size / 1e9).toFixed(2);
  for (const path of [file, archivePath]) rmSync(path);
  const viewMs = [median(times), Math.max(...times)].map(Math.round);
  return [
    label,
    gigabytes,
    packed.seconds.toFixed(1),
    Math.round(packed.megabytes),
    ...viewMs,
    ...cutMs,
  ];
}

function roundTrip(mode: string, file: string): (string | number)[] {
  const [archive, out] = [`${file}.cfa`, join(SCRATCH, 'out')];
  const packed = resourcesOf(packCommand([file], archive, '--mode', mode));
  const restored = resourcesOf(
    coldframe('extract', '--skip-flush', archive, '-o', out, '--threads', `${THREADS}`),
  );
  execFileSync('cmp', [file, join(out, basename(file))]);
  for (const path of [archive, out]) rmSync(path, { recursive: true });
  const costs = [packed, restored].flatMap(({ seconds, megabytes }) => [
    seconds.toFixed(1),
    Math.round(megabytes),
  ]);
  return [`Plain file, ${mode} mode`, (statSync(file).size / 1e9).toFixed(2), ...costs];
}

const plain = writeRepeated(
  'large.bin',
  '',
  samplesIn(filesOf('ct/dicom-ct-chest-lidc0314')).samples,
  PLAIN_BYTES,
);
printTable(
  ['File', 'GB', 'Pack, s', 'Peak MB', 'Restore, s', 'Peak MB'],
  [roundTrip('gpx', plain)],
);
rmSync(plain);

printTable(
  [
    'File and view',
    'GB',
    'Pack, s',
    'Peak MB',
    'Open and view, median ms',
    'Slowest',
    'First coronal cut, ms',
    'Next',
  ],
  [
    await measure(`EDF, ${SECONDS_SHOWN} s of all channels`, writeRecording(BYTES)),
    await measure('NRRD, one slice', writeVolume()),
  ],
);
