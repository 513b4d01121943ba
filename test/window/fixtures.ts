import {
  closeSync,
  cpSync,
  ftruncateSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { writeSampleLab } from '../../src/engine/samples/lab.js';
import { coldframe } from '../support/cli.js';
import { Driver } from './driver.js';

export { expect };

export const ALL_MATCHED = 'Every file was restored and matched.';
export const RECORDING = 'synthetic-rest-01.edf';

async function withFolder(use: (folder: string) => Promise<void>) {
  const folder = mkdtempSync(join(tmpdir(), 'coldframe-window-'));
  await use(folder);
  rmSync(folder, { recursive: true, force: true });
}

export const test = base.extend<
  { folder: string; lab: string; driver: Driver },
  { sample: string }
>({
  sample: [
    ({ browserName: _ }, use) =>
      withFolder(async (folder) => {
        await writeSampleLab(folder);
        await use(folder);
      }),
    { scope: 'worker' },
  ],
  folder: ({ sample: _ }, use) => withFolder(use),
  /** The test's own copy of the sample data. */
  async lab({ sample, folder }, use) {
    cpSync(sample, join(folder, 'lab'), { recursive: true });
    await use(join(folder, 'lab'));
  },
  async driver({ folder }, use) {
    const driver = await Driver.launch(join(folder, 'user-data'));
    await use(driver);
    const errors = [...driver.errors];
    await driver.quit();
    expect(errors).toEqual([]);
  },
});

/** An archive that the window has never seen. */
export function packedElsewhere(source: string, ...flags: string[]) {
  const archive = `${source}.cfa`;
  expect(coldframe(['pack', source, '-o', archive, ...flags]).status).toBe(0);
  return archive;
}

/** A sparse file that takes no room, and far longer to pack than any test waits. */
export function writeEndlessFile(folder: string) {
  mkdirSync(folder, { recursive: true });
  const path = join(folder, 'zeros.bin');
  const descriptor = openSync(path, 'w');
  ftruncateSync(descriptor, 2 ** 39);
  closeSync(descriptor);
  return path;
}
