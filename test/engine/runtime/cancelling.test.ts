import { spawnSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, writeTree } from '../../support/files.js';

const ROUNDS = 5;

// In a process of its own, since a worker that is ended inside the addon could abort it.
test('cancelling a job in mid-block leaves the process alive', () => {
  const folder = writeTree(scratchFolder(), { 'zeros.bin': '' });
  const source = join(folder, 'zeros.bin');
  truncateSync(source, 2 ** 36);
  const script = `const [, engine, source] = process.argv;
    (async () => {
      for (let round = 0; round < ${ROUNDS}; round++) {
        const job = new AbortController();
        const onProgress = ({ stage, doneBytes }) => stage === 'packing' && doneBytes > 3e7 && job.abort();
        await require(engine)
          .pack([source], source + '.cfa', { signal: job.signal, onProgress })
          .catch(({ kind }) => console.log(kind));
      }
    })()`;
  const run = spawnSync(process.execPath, ['-e', script, resolve('dist/engine.cjs'), source]);
  expect([run.status, String(run.stdout)]).toEqual([0, 'cancelled\n'.repeat(ROUNDS)]);
});
