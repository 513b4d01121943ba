import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as engine from '../../../src/engine/index.js';
import { restored } from '../../receiver/decoders.js';
import { AWKWARD, AWKWARD_RECIPES, HAS_AWKWARD_WRITERS, UNSHOWN } from '../../support/awkward.js';
import { writeContainers } from '../../support/containers.js';
import { scratchFolder, snapshot } from '../../support/files.js';

/** Neither a row nor a frame of single bits ends with a byte. */
const SIZES = { side: 51, slices: 6, samples: 2000, channels: 8 };
/** Headers, recipes and a correction for each distinct float weigh on samples so few. */
const OVERHEAD = { share: 1.04, bytes: 1100 };

describe.skipIf(!HAS_AWKWARD_WRITERS)('awkward files', () => {
  let folder: string;
  beforeAll(() => {
    folder = writeContainers(fs.mkdtempSync(join(tmpdir(), 'coldframe-')), AWKWARD_RECIPES, SIZES);
  });
  afterAll(() => fs.rmSync(folder, { recursive: true }));

  async function packed(source: string) {
    const archive = join(scratchFolder(), 'a.cfa');
    const { entries } = await engine.pack([source], archive, { threads: 1, parity: 0 });
    const files = entries.filter(({ type }) => type === 'file');
    return { archive, files, bytes: files.reduce((sum, one) => sum + one.frameBytes, 0) };
  }

  /** Every slice, or every channel with time as the slower axis. */
  async function shownValues(viewer: engine.Inspector) {
    const { view } = viewer.describe();
    if (view?.kind === 'volume')
      return Array.from({ length: view.slices }, (_, at) => [...viewer.slice(at).restored]).flat();
    if (view?.kind !== 'recording') throw new Error('it is not shown');
    const traces = await viewer.traces({
      start: 0,
      end: view.duration,
      columns: SIZES.samples,
      channels: [...view.channels.keys()],
    });
    return Array.from({ length: SIZES.samples }, (_, at) =>
      traces.map(({ restored }) => restored.min[at]),
    ).flat();
  }

  async function packedAsIfPlain(name: string) {
    const source = join(folder, name, 'odd');
    const [odd, bare] = [await packed(source), await packed(join(folder, name, 'bare'))];
    const largest = odd.files.reduce((a, b) => (a.originalBytes >= b.originalBytes ? a : b));
    expect(largest).toMatchObject({ warnings: [], note: null });
    expect(odd.bytes).toBeLessThan(OVERHEAD.share * bare.bytes + OVERHEAD.bytes);

    for (const decoder of ['engine', 'receiver'] as const) {
      const { target, problems } = await restored(decoder, odd.archive);
      expect(problems).toEqual([]);
      expect(snapshot(join(target, 'odd'), { attributes: false })).toEqual(
        snapshot(source, { attributes: false }),
      );
    }

    return { odd, largest };
  }

  test.each(Object.keys(UNSHOWN))('%s: packs as if plain, and comes back', async (name) => {
    expect((await packedAsIfPlain(name)).largest.mode).toMatch(/waveform|volume/);
  });

  test.each(Object.keys(AWKWARD))(
    '%s: packs as if plain, comes back and is shown',
    async (name) => {
      const { odd, largest } = await packedAsIfPlain(name);
      const wanted = new Float32Array(
        new Uint8Array(fs.readFileSync(join(folder, name, 'shown'))).buffer,
      );
      await engine.withArchive(odd.archive, {}, async (open) => {
        const shown = await shownValues(engine.inspect(open, largest.path, null));
        expect(shown).toHaveLength(wanted.length);
        expect(
          shown.findIndex((value, at) => value !== wanted[at] && !Object.is(value, wanted[at])),
        ).toBe(-1);
      });
    },
  );
});
