import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, extract, remove } from '../../../src/engine/index.js';
import { discs } from '../../golden/samples.js';
import { isInstalled } from '../../support/compressors.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { bytesOf, joined, niftiHeader } from '../../support/format-files.js';
import { mutated, packed, randomBases, record } from '../../support/genomes.js';

const ANCESTOR = randomBases(200_000);
const strain = (seed: number) => record(`s${seed}`, mutated(ANCESTOR, seed));
const FILES = {
  'a.fa': strain(1),
  'b.nii': joined(
    niftiHeader({ sizes: [160, 160, 8] }),
    bytesOf(Int16Array.from(discs(160, 8, 8))),
  ),
  'c.fa': strain(2),
  'd.txt': noise(100_000).toString('hex'),
};

function contained(...command: string[]) {
  const folder = writeTree(scratchFolder(), FILES);
  execFileSync(command[0], [...command.slice(1), 'all', ...Object.keys(FILES)], { cwd: folder });
  return readFileSync(join(folder, command[0] === 'zip' ? 'all.zip' : 'all'));
}

test.skipIf(!isInstalled('zip')).each([[['tar', 'cf']], [['zip', '-q']]])(
  'genomes that are a small part of what %s wrote are modelled, and so is the rest',
  async (command) => {
    const bare = await packed(FILES);
    expect((await packed({ all: contained(...command) })).bytes).toBeLessThan(1.04 * bare.bytes);
  },
);

test('such a container outlasts the removal of a genome that it copies from', async () => {
  const all = contained('tar', 'cf');
  const { archive } = await packed({ 'first.fa': strain(3) });
  await add(archive, [writeTree(join(scratchFolder(), 'later'), { all })]);
  await add(archive, [writeTree(join(scratchFolder(), 'last'), { 'z.fa': strain(4) })]);
  await remove(archive, ['in/first.fa']);
  const target = scratchFolder();
  await extract(archive, target);
  expect(readFileSync(join(target, 'later/all')).equals(all)).toBe(true);
  expect(readFileSync(join(target, 'last/z.fa'), 'utf8')).toBe(strain(4));
});
