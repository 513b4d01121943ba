import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it, vi } from 'vitest';
import { extract, pack, verify } from '../../../src/engine/index.js';
import { BLOCK_BYTES } from '../../../src/engine/layout/shape.js';
import { Pool } from '../../../src/engine/runtime/pool.js';
import {
  flipByte,
  noise,
  reproducible,
  scratchFolder,
  snapshot,
  writeTree,
} from '../../support/files.js';
import { smallEdf } from '../../support/format-files.js';
import { randomBases, record } from '../../support/genomes.js';

/** Short and long files, copies of both, and a long one that differs from another only at its start. */
function lab() {
  const long = noise(BLOCK_BYTES + 1000, 1);
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'lab'), {
    ...Object.fromEntries(
      Array.from({ length: 600 }, (_, at) => [`many/${at}`, noise((at * 37) % 9000, at % 400)]),
    ),
    'a.edf': smallEdf(),
    'a.fa': record('a', randomBases(30_000)),
    'b.fa.gz': gzipSync(record('b', randomBases(30_000, 1))),
    'long-1': long,
    'long-2': Buffer.concat([Buffer.of(~long[0]!), long.subarray(1)]),
    'long-3': long,
    'many/300-copy': noise((300 * 37) % 9000, 300),
    middle: noise(700_000, 2),
    'middle-copy': noise(700_000, 2),
  });
  return { folder, source };
}

it('writes the same archive on any number of threads, and restores it on each', async () => {
  reproducible();
  const { folder, source } = lab();
  const archives = [];
  for (const threads of [1, 2, 9]) {
    const archive = join(folder, `${threads}.cfa`);
    const { entries } = await pack([source], archive, { threads });
    const free = entries.filter((one) => one.originalBytes > 0 && one.frameBytes === 0);
    expect(free.map(({ path }) => path)).toEqual([
      'lab/long-3',
      'lab/many/300-copy',
      'lab/middle-copy',
    ]);
    await extract(archive, join(folder, `out-${threads}`), { threads });
    expect(snapshot(join(folder, `out-${threads}/lab`))).toEqual(snapshot(source));
    archives.push(fs.readFileSync(archive));
  }
  expect(archives.map((bytes) => bytes.equals(archives[0]!))).toEqual([true, true, true]);
});

it('leaves nothing of a long file whose frame is damaged, and restores the next', async () => {
  const folder = scratchFolder();
  const [first, second] = [noise(2 * BLOCK_BYTES + 9, 1), noise(BLOCK_BYTES + 9, 2)];
  const source = writeTree(join(folder, 'lab'), { first, second });
  const archive = join(folder, 'a.cfa');
  await pack([source], archive, { parity: 0, mode: 'store' });
  flipByte(archive, BLOCK_BYTES);
  const { failed } = await extract(archive, join(folder, 'out'), { threads: 4 });
  expect(failed).toMatchObject([{ path: 'lab/first', damaged: true }]);
  expect(fs.readdirSync(join(folder, 'out'), { recursive: true })).toEqual([
    'lab',
    join('lab', 'second'),
  ]);
  expect(fs.readFileSync(join(folder, 'out/lab/second')).equals(second)).toBe(true);
  expect((await verify(archive, { threads: 4 })).damagedFiles).toEqual(['lab/first']);
});

it('reads sources in order, in large steps, and two at a time', async ({ onTestFinished }) => {
  const names = Array.from({ length: 24 }, (_, at) => String(100 + at));
  const folder = scratchFolder();
  const source = writeTree(
    join(folder, 'lab'),
    Object.fromEntries(names.map((name) => [name, noise(1_100_000, +name)])),
  );
  const steps: string[][] = [];
  let [reading, most] = [0, 0];
  const { run } = Pool.prototype;
  const spy = vi.spyOn(Pool.prototype, 'run').mockImplementation(function (
    this: Pool,
    task,
    input,
  ) {
    if (task.name !== 'readFiles') return run.call(this, task, input);
    steps.push(
      (input as { source: { location: string } }[]).map(({ source }) => source.location.slice(-3)),
    );
    most = Math.max(most, ++reading);
    return run.call(this, task, input).finally(() => reading--);
  });
  onTestFinished(() => spy.mockRestore());
  await pack([source], join(folder, 'a.cfa'), { threads: 8, mode: 'store' });
  expect([steps.flat(), steps.length, most]).toEqual([names, 6, 2]);
});
