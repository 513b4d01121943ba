import * as fs from 'node:fs';
import { join } from 'node:path';
import { list } from '../../src/engine/index.js';
import { QUICK } from './changed-sets.js';
import { PART_BYTES } from './sets.js';

export const AS_SET = { ...QUICK, partSize: PART_BYTES };
export const pathsIn = async (set: string) => (await list(set)).entries.map(({ path }) => path);

/** Returns a function that puts the index back as it is now. */
export function savedIndex(set: string) {
  const bytes = fs.readFileSync(join(set, 'index.cfi'));
  return () => fs.writeFileSync(join(set, 'index.cfi'), bytes);
}
