import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pack, type Mode } from '../../../src/engine/index.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';

/** An image of 16 by 16 bytes, behind a header with a comment of some length. */
async function reasonFor(commentBytes: number, mode: Mode) {
  const comment = `# ${noise(commentBytes / 2).toString('hex')}`;
  const header = `NRRD0004\ntype: uint8\ndimension: 2\nsizes: 16 16\nencoding: raw\n${comment.slice(0, 2000)}\n\n`;
  const folder = scratchFolder();
  const bytes = Buffer.concat([Buffer.from(header), Buffer.alloc(256, 7), Buffer.from(comment)]);
  const source = writeTree(join(folder, 's'), { 'a.nrrd': bytes });
  const { entries } = await pack([source], join(folder, 'a.cfa'), { mode });
  expect(entries[1]?.format).toMatch(/NRRD/);
  return entries[1]?.reason;
}

it('says that a mode was asked for only where it was', async () => {
  expect(await reasonFor(1000, 'auto')).toMatch(/scored best\.$/);
  expect(await reasonFor(100_000, 'auto')).toMatch(
    /^Most of it lies outside its image.*scored best\.$/,
  );
  expect(await reasonFor(100_000, 'zstd')).toBe('The zstd mode was asked for.');
});
