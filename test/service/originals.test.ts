import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { smallDicom } from '../support/format-files.js';
import { planOf, session } from './session.js';

const GENOME = gzipSync('>one\nACGT\n');
const MATCHED = { missingFiles: 0, differingBytes: 0 };
const sliceAt = (z: number) => gzipSync(smallDicom([[0x0020_0032, 'DS', `0\\0\\${z}`]]));

test('the originals of gzip files that are kept by their content are found', async () => {
  const files = { 'a.fa.bgz': GENOME, '1.dcm.gz': sliceAt(1), '2.dcm.gz': sliceAt(2) };
  const { ask, pack, lab } = session(files);
  const view = await pack(planOf(lab, { gzip: 'content' }));
  expect(await ask('prove', { ...view, path: 'lab/a.fa' })).toMatchObject(MATCHED);
  expect(await ask('prove', { ...view, path: 'lab/1.dcm' })).toMatchObject({
    ...MATCHED,
    files: 2,
  });
});

test('such a file, packed alone, is still found after a rewrite and after a move', async () => {
  const { ask, pack, view, folder, lab } = session({ 'a.fa.gz': GENOME });
  const packed = await pack(planOf(join(lab, 'a.fa.gz'), { gzip: 'content' }));
  await ask('protect', { ...packed, parity: 5 });
  const file = { ...(await view()), path: 'a.fa' };
  expect(await ask('prove', file)).toMatchObject(MATCHED);

  const source = join(folder, 'moved.gz');
  renameSync(join(lab, 'a.fa.gz'), source);
  await ask('locate', { ...file, source });
  expect(await ask('inspect', file)).toMatchObject({ source });
  expect(await ask('prove', file)).toMatchObject(MATCHED);
});
