// The fuzzers are run by .ci/fuzz. This keeps them in step with the product.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../src/engine/samples/random.js';
import { HAS_AWKWARD_WRITERS } from '../support/awkward.js';
import { isInstalled } from '../support/compressors.js';
import { mutant } from './mutate.js';
import type { Input, Target } from './target.js';

const TRIED_SEEDS = 5;
const FOLDER = join(import.meta.dirname, 'targets');

test.runIf(HAS_AWKWARD_WRITERS && isInstalled('samtools')).each(readdirSync(FOLDER))(
  '%s finds no fault in some of its seeds, and can mutate them',
  async (file) => {
    const { target }: { target: Target } = await import(join(FOLDER, file));
    const seeds: Input[] = [];
    for await (const seed of target.seeds()) seeds.push(seed);
    const random = new Random(1);
    const tried = Array.from({ length: TRIED_SEEDS }, () => seeds[random.below(seeds.length)]!);
    for (const seed of tried) await target.run(seed, []);
    const before = Buffer.concat(Object.values(tried[0]!.parts));
    const joined = () => Buffer.concat(Object.values(mutant(tried[0]!, [], random).parts));
    expect(Array.from({ length: 9 }, joined).some((bytes) => !bytes.equals(before))).toBe(true);
    expect(Buffer.concat(Object.values(tried[0]!.parts)).equals(before)).toBe(true);
  },
);
