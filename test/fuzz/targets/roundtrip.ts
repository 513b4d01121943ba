// Packs files, restores them and views them: the wrappers, the encoders and Inspect's parsers.
import assert from 'node:assert';
import { dirname, join } from 'node:path';
import { extract, inspect, pack, withArchive, type Inspector } from '../../../src/engine/index.js';
import { contentsOf } from '../../golden/valid.js';
import { writeTree } from '../../support/files.js';
import { sampleFiles } from '../sample-files.js';
import { checkReason, inFolder, unlessRefused, type Target } from '../target.js';

const VIEWED_FILES = 2;

async function showsNoDifference(inspector: Inspector) {
  const { view } = inspector.describe();
  if (view?.kind === 'volume') return !inspector.slice(view.slices - 1).differs?.includes(1);
  if (view?.kind === 'recording') {
    const request = { start: 0, end: view.duration, columns: 8, channels: [0] };
    return !(await inspector.traces(request))[0]?.differs?.includes(1);
  }
  if (view?.kind === 'reads') {
    const { restored, original } = inspector.reads({ offset: 0, count: 20 });
    return JSON.stringify(restored) === JSON.stringify(original);
  }
  if (!view?.records[0]?.length) return true;
  const { restored, original } = inspector.bases({
    record: 0,
    start: 0,
    end: view.records[0].length,
  });
  return restored === original;
}

export const target: Target<null> = {
  seeds: sampleFiles,
  run: ({ parts }) =>
    inFolder(async (folder) => {
      const [lab, archive] = [join(folder, 'lab'), join(folder, 'lab.cfa')];
      // Some headers lie two folders above their samples.
      writeTree(join(lab, 'a/b'), parts);
      const { entries } = await pack([lab], archive, { threads: 1, parity: 0 });
      for (const { warnings, note } of entries) {
        assert(!warnings.join().includes('FAILED'), warnings.join());
        checkReason(note);
      }
      await extract(archive, join(folder, 'back'), { threads: 1 });
      assert.deepStrictEqual(contentsOf(join(folder, 'back/lab')), contentsOf(lab));

      await withArchive(archive, {}, async (open) => {
        const files = entries.filter(({ type }) => type === 'file');
        for (const { path } of files.slice(-VIEWED_FILES)) {
          const inspector = inspect(open, path, join(dirname(lab), path));
          const { differingBytes, differingSamples } = await inspector.compare();
          assert(differingBytes + differingSamples === 0, 'Inspect finds a difference.');
          const isSame = await unlessRefused(() => showsNoDifference(inspector));
          assert(isSame !== false, 'Inspect shows a difference.');
        }
      });
    }),
};
