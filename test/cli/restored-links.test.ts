import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pack } from '../../src/engine/index.js';
import { receiver } from '../receiver/decoders.js';
import { coldframe } from '../support/cli.js';
import { scratchFolder, writeTree } from '../support/files.js';
import { needs } from '../support/platform.js';

it('exits with 3 where a restored link leads nowhere, though its data was packed', async () => {
  needs('links');
  const folder = scratchFolder();
  const [source, archive] = [writeTree(join(folder, 's'), { data: 'x' }), join(folder, 'a.cfa')];
  fs.symlinkSync(join(source, 'data'), join(source, 'link'));
  expect((await pack([source], archive)).omitted).toEqual([]);
  fs.rmSync(source, { recursive: true });
  expect(coldframe(['extract', archive, '-o', join(folder, 'one')]).status).toBe(3);
  expect(receiver('extract', archive, '-o', join(folder, 'two'))).toMatchObject({
    status: 3,
    problems: ['Its target is missing: s/link'],
  });
});
