import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MALFORMED } from '../../../src/engine/formats/recognise.js';
import { diskProbe, folderListings } from '../../../src/engine/store/disk.js';
import { recogniseForViewing } from './look.js';

const CORPUS = process.env.COLDFRAME_CORPUS;

function recogniseAll(folder: string) {
  const listings = folderListings();
  return readdirSync(join(CORPUS!, folder), { recursive: true, encoding: 'utf8' })
    .map((path) => join(CORPUS!, folder, path))
    .filter((path) => statSync(path).isFile())
    .map((path) => {
      const probe = diskProbe(path, undefined, listings);
      return { path, size: probe.size, ...recogniseForViewing(probe) };
    });
}

describe.skipIf(!CORPUS)('the real corpus (skipped without COLDFRAME_CORPUS)', () => {
  test.each([
    ['eeg', 'recording'],
    ['ct', 'volume'],
  ])('all samples in %s are modelled and can be viewed', (folder, kind) => {
    const files = recogniseAll(folder).filter(
      ({ path }) => !/\.(vhdr|vmrk|set|hea|atr)$/.test(path),
    );
    expect(files.length).toBeGreaterThan(10);
    for (const { path, size, regions, facts } of files) {
      const modelled = regions.reduce((sum, { length }) => sum + length, 0);
      expect([facts?.kind, modelled > 0.98 * size], path).toEqual([kind, true]);
    }
  });

  test('each odd recording or image is modelled, or says why not', () => {
    const files = recogniseAll('oddities').filter(
      ({ kind }) => kind === 'recording' || kind === 'volume',
    );
    expect(files.length).toBeGreaterThan(50);
    for (const { path, regions, reason } of files) {
      expect([regions.length > 0, reason === MALFORMED], path).toEqual([
        reason === undefined,
        false,
      ]);
    }
  });
});
