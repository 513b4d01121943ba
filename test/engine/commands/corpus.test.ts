import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { MODES, extract, pack } from '../../../src/engine/index.js';
import { scratchFolder, snapshot } from '../../support/files.js';

const corpus = process.env.COLDFRAME_CORPUS ?? '';

describe.skipIf(!corpus)('the real corpus (skipped unless COLDFRAME_CORPUS is set)', () => {
  let original: object | undefined;

  it.each(MODES)('comes back identical in %s mode', async (mode) => {
    const folder = scratchFolder();
    const sources = readdirSync(corpus).map((name) => join(corpus, name));
    const report = await pack(sources, join(folder, 'a.cfa'), { mode });
    expect(report.entries.flatMap(({ warnings }) => warnings)).toEqual([]);
    await extract(join(folder, 'a.cfa'), join(folder, 'out'));
    original ??= { ...snapshot(corpus), '': '' };
    expect({ ...snapshot(join(folder, 'out')), '': '' }).toEqual(original);
  });
});
