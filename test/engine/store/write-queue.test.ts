import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pack, verify } from '../../../src/engine/index.js';
import { WriteQueue } from '../../../src/engine/store/write-queue.js';
import { CLI } from '../../support/cli.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { needs } from '../../support/platform.js';

it('lets a short write wait for the long one before it', async () => {
  const path = join(scratchFolder(), 'file');
  const descriptor = fs.openSync(path, 'w');
  const queue = new WriteQueue(descriptor);
  queue.add(Buffer.alloc(4_000_000, 1), 0);
  queue.add(Buffer.of(2), 3_999_999);
  await queue.drain();
  fs.closeSync(descriptor);
  expect([...fs.readFileSync(path).subarray(-2)]).toEqual([1, 2]);
});

it('fails a job whose queued write fails, and leaves work to resume', async () => {
  needs('Unix tools');
  const folder = scratchFolder();
  const source = writeTree(join(folder, 's'), { long: noise(40_000_000) });
  const archive = join(folder, 'a.cfa');
  const limited = 'trap "" XFSZ; ulimit -f 30000; exec "$@"';
  const command = [process.execPath, CLI, 'pack', source, '-o', archive, '--mode', 'store'];
  const { status, stderr } = spawnSync('bash', ['-c', limited, 'bash', ...command]);
  expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/file too large.*--resume/)]);
  await pack([source], archive, { resume: true });
  expect((await verify(archive, { against: [source] })).ok).toBe(true);
});
