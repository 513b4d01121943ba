// What `--parity 5` adds to the size and time of packing, and whether it mends what it should.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisedHarms } from '../test/support/harm.js';
import {
  CORPUS,
  SCRATCH,
  coldframe,
  packCommand,
  printTable,
  secondsOf,
  sideBySide,
} from './support/measure.js';

const ROUNDS = 9;
const PARTS = {
  'whole corpus': '',
  ct: 'ct',
  eeg: 'eeg',
  'eeg/brainvision-int16': 'eeg/brainvision-int16',
};

const at = (name: string): string => join(SCRATCH, `${name}.cfa`);
const added = (before: number, after: number): string =>
  `${(100 * (after / before - 1)).toFixed(1)}%`;

function mending(whole: Buffer): string[] {
  return Object.values(promisedHarms(whole.length)).map((harm) => {
    writeFileSync(at('damaged'), harm(whole));
    const seconds = secondsOf(coldframe('repair', at('damaged'), '-o', at('mended'), '--force'));
    return readFileSync(at('mended')).equals(whole) ? `exact, ${seconds.toFixed(1)} s` : 'WRONG';
  });
}

const rows = Object.entries(PARTS).map(([name, part]) => {
  const [plainSeconds = NaN, seconds = NaN] = sideBySide(
    ROUNDS,
    ['0', '5'].map((percent) => ({
      command: packCommand([join(CORPUS, part)], at(percent), '--parity', percent),
      output: at(percent),
    })),
  );
  const plainBytes = statSync(at('0')).size;
  const whole = readFileSync(at('5'));
  return [
    name,
    plainBytes,
    added(plainBytes, whole.length),
    plainSeconds.toFixed(2),
    added(plainSeconds, seconds),
    ...mending(whole),
  ];
});
printTable(
  ['Source', 'Bytes', 'Size added', 'Seconds', 'Time added', ...Object.keys(promisedHarms(0))],
  rows,
);
