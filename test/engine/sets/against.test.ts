import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pack, verify } from '../../../src/engine/index.js';
import { needs } from '../../support/platform.js';
import { PART_BYTES, labFor, partsIn, subjects } from '../../support/sets.js';

it("takes a file for a link's copy only where the link's target has been verified", async () => {
  needs('links');
  const { source, set } = labFor(subjects(1));
  const link = join(source, 'latest');
  fs.symlinkSync('sub-10/run-0.bin', link);
  await pack([source], set, { partSize: PART_BYTES });
  fs.rmSync(link);
  fs.copyFileSync(join(source, 'sub-10/run-0.bin'), link);
  const against = [source];
  expect((await verify(set, { against, include: ['latest', 'run-0.bin'] })).ok).toBe(true);
  for (const part of partsIn(set)) fs.rmSync(join(set, part));
  expect((await verify(set, { against, include: ['latest'] })).ok).toBe(false);
});
