import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { add, pack } from '../../../../src/engine/index.js';
import { scratchFolder, writeTree } from '../../../support/files.js';

const zipped = (word: string) => gzipSync(word.repeat(5000));

it.each(['tbi', 'csi', 'gzi', 'fai'])(
  'keeps a gzip file exactly where a .%s indexes it',
  async (suffix) => {
    const folder = scratchFolder();
    const files = {
      'a.gz': zipped('a'),
      [`a.gz.${suffix}`]: 'index',
      'b.gz': zipped('b'),
      [`c.gz.${suffix}`]: 'early',
    };
    const [source, archive] = [writeTree(join(folder, 's'), files), join(folder, 'a.cfa')];
    const { entries } = await pack([source], archive, { gzip: 'content' });
    expect(entries.map(({ path }) => path)).toEqual([
      's',
      's/a.gz',
      `s/a.gz.${suffix}`,
      's/b',
      `s/c.gz.${suffix}`,
    ]);
    expect(entries[1]?.note).toContain(`kept exactly, because its index (.${suffix})`);

    writeTree(source, { 'c.gz': zipped('c') });
    expect((await add(archive, [source], { gzip: 'content' })).entries).toMatchObject([
      { path: 's/c.gz' },
    ]);
  },
);
