import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'vitest';
import { extract, pack, type KeyOptions, type PackOptions } from '../../src/engine/index.js';
import { noise, scratchFolder, snapshot, writeTree } from './files.js';

export const KIB = 1024;
export const PART_BYTES = 128 * KIB;

/** Folders of three files that do not compress. Two such folders nearly fill a part. */
export function subjects(count: number, fileBytes = 17 * KIB, first = 0) {
  return Object.fromEntries(
    Array.from({ length: 3 * count }, (_, at) => [
      `sub-${10 + first + Math.floor(at / 3)}/run-${at % 3}.bin`,
      noise(fileBytes, 3 * first + at),
    ]),
  );
}

/** The files as the folder `lab`, and the name for a set of them. */
export function labFor(files: Record<string, Uint8Array | string>) {
  const folder = fs.realpathSync(scratchFolder());
  return { folder, source: writeTree(join(folder, 'lab'), files), set: join(folder, 'lab.cfs') };
}

export async function packedSet(
  files: Record<string, Uint8Array | string>,
  options: PackOptions = {},
) {
  const lab = labFor(files);
  return {
    ...lab,
    report: await pack([lab.source], lab.set, { partSize: PART_BYTES, ...options }),
  };
}

export function partsIn(set: string) {
  return fs
    .readdirSync(set)
    .filter((name) => name.endsWith('.cfa'))
    .sort();
}

/** The hash of each file in a set's folder. */
export const filesOfSet = (set: string) => snapshot(set, { attributes: false });

export async function expectSetRestores(set: string, source: string, key: KeyOptions = {}) {
  const target = scratchFolder();
  expect((await extract(set, target, key)).failed).toEqual([]);
  expect(snapshot(join(target, basename(source)))).toEqual(snapshot(source));
}
