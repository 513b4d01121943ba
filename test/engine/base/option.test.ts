import { expect, it } from 'vitest';
import { extract, pack, verify } from '../../../src/engine/index.js';

it.each([
  [
    () => pack(['s'], 'a.cfa', { threads: 257 }),
    'threads option must be a whole number from 1 to 256',
  ],
  [() => pack(['s'], 'a.cfa', { chunkBytes: 1 as never }), 'chunkBytes option must be one of 8192'],
  [() => pack(['s'], 'a.cfa', { gzip: 'some' as never }), 'gzip option must be one of exact'],
  [() => verify('a.cfa', { memory: 1 }), 'memory option must be at least 16 MiB'],
  [() => extract('a.cfa', 'out', { force: 'no' as never }), 'force option must be true or false'],
])('a job refuses a value that its table does not allow: %#', async (job, message) => {
  await expect(job()).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining(message),
  });
});
