// Whole processes, start to exit, beside `tar | zstd -3` followed by `zstd -t`.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import {
  CORPUS,
  SCRATCH,
  packCommand,
  printTable,
  sideBySide,
  zstdCommand,
} from './support/measure.js';
import { plotShares } from './support/plot.js';

const ROUNDS = 11;
const RUNS = [
  { folders: ['ct'], mode: 'gpx' },
  { folders: ['eeg', 'ct'], mode: 'auto' },
  { folders: ['eeg'], mode: 'auto' },
  { folders: ['ct'], mode: 'auto' },
  { folders: ['genome'], mode: 'auto' },
];

const [ours, theirs] = [join(SCRATCH, 'a.cfa'), join(SCRATCH, 'a.tar.zst')];
const results = RUNS.map(({ folders, mode }) => {
  const sources = folders.map((folder) => join(CORPUS, folder));
  const [packSeconds = NaN, zstdSeconds = NaN] = sideBySide(ROUNDS, [
    { command: packCommand(sources, ours, '--mode', mode), output: ours },
    { command: zstdCommand(sources, theirs), output: theirs },
  ]);
  const sizeShare = statSync(ours).size / statSync(theirs).size;
  return { name: `${folders.join(' and ')}, ${mode} mode`, packSeconds, zstdSeconds, sizeShare };
});

printTable(
  ['Run', 'Checked pack, s', 'tar and zstd, s', 'Share of its time', 'Share of its size'],
  results.map(({ name, packSeconds, zstdSeconds, sizeShare }) => [
    name,
    packSeconds.toFixed(3),
    zstdSeconds.toFixed(3),
    (packSeconds / zstdSeconds).toFixed(2),
    sizeShare.toFixed(2),
  ]),
);
plotShares(
  'speed',
  "Time of the checked pack as a share of tar and zstd's",
  results.map((run) => [run.name, run.packSeconds / run.zstdSeconds]),
);
