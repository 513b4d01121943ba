import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { pack, repair, verify, type PackOptions } from '../../src/engine/index.js';
import { noise, scratchFolder, writeTree } from './files.js';
import type { Harm } from './harm.js';

export const ONE_THREAD = { threads: 1 };

/** An archive of two files of noise, with 5% of repair data unless `options` says otherwise. */
export async function protectedArchive(bytes: number, options: PackOptions = {}) {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'lab'), { a: noise(bytes >> 1), b: noise(bytes >> 1, 1) });
  const archive = join(folder, 'lab.cfa');
  await pack([source], archive, { ...ONE_THREAD, parity: 5, ...options });
  return { folder, source, archive, length: fs.statSync(archive).size };
}

export function harmedCopy(archive: string, harm: Harm) {
  const damaged = `${archive}.damaged`;
  const mended = `${archive}.mended`;
  fs.writeFileSync(damaged, harm(fs.readFileSync(archive)));
  fs.rmSync(mended, { force: true });
  return { damaged, mended };
}

/** What `verify` says of mending, whether or not it can read a catalog. */
export function saysMendable(path: string) {
  return verify(path, ONE_THREAD).then(
    ({ protection }) => protection.mendable,
    (error: Error) => error.message.includes('All of the damage can be mended'),
  );
}

/** `verify` promises to mend the harm, and `repair` gives back the very bytes. */
export async function expectMended(archive: string, harm: Harm, name = '') {
  const { damaged, mended } = harmedCopy(archive, harm);
  const before = fs.readFileSync(damaged);
  expect(await saysMendable(damaged), name).toBe(true);
  const report = await repair(damaged, mended, ONE_THREAD);
  expect(report.ok, name).toBe(true);
  expect(fs.readFileSync(mended).equals(fs.readFileSync(archive)), name).toBe(true);
  expect(fs.readFileSync(damaged).equals(before), name).toBe(true);
  return report;
}
