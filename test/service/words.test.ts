import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { writeTree } from '../support/files.js';
import { planOf, session } from './session.js';

test("advice names the window's controls, and not the command line's flags", async () => {
  const { ask, pack, folder, lab } = session({ a: 'plain', 'a.gz': gzipSync('zipped') });
  await expect(pack(planOf(lab, { gzip: 'content' }))).rejects.toThrow(
    /^With “Keep only the content”, .* use “Give back the same \.gz”\.$/,
  );
  const view = await pack();
  await expect(pack()).rejects.toThrow('already exists. Choose another name.');

  writeTree(lab, { a: 'changed' });
  const { failed } = await ask('restore', { ...view, target: folder, force: false });
  expect(failed.rows.map(({ reason }) => reason)).toEqual([
    'something else is in its place; Restore can be told to replace it',
  ]);
});
