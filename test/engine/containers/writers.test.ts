import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as engine from '../../../src/engine/index.js';
import { restored } from '../../receiver/decoders.js';
import {
  CONTAINERS,
  HAS_WRITERS,
  SIZES,
  samplesOf,
  writeContainers,
} from '../../support/containers.js';
import { scratchFolder, snapshot } from '../../support/files.js';

const { side, slices, samples, channels } = SIZES;
const SAMPLES = samplesOf(SIZES);
const LAYOUTS = {
  volume: `int16,columns=${side},rows=${side}`,
  recording: `int16,channels=${channels}`,
};
/** A container's own headers and indexes, and the recipes and frames that it adds. */
const OVERHEAD = { share: 1.03, bytes: 4000 };
const OPTIONS = { threads: 1, parity: 0 };

const frameBytesOf = ({ entries }: engine.PackReport) =>
  entries.reduce((sum, one) => sum + one.frameBytes, 0);

describe.skipIf(!HAS_WRITERS).each(['volume', 'recording'] as const)('a %s', (kind) => {
  let folder: string;
  let bareBytes: number;
  beforeAll(async () => {
    folder = writeContainers(fs.mkdtempSync(join(tmpdir(), 'coldframe-')), CONTAINERS[kind]);
    const options = { ...OPTIONS, layout: LAYOUTS[kind] };
    bareBytes = frameBytesOf(
      await engine.pack([join(folder, `${kind}.raw`)], join(folder, 'bare.cfa'), options),
    );
  });
  afterAll(() => fs.rmSync(folder, { recursive: true }));

  async function expectShown(viewer: engine.Inspector) {
    const { view } = viewer.describe();
    if (kind === 'volume') {
      expect(view).toMatchObject({ kind, slices });
      for (const index of [0, 5, slices - 1]) {
        const wanted = Float32Array.from(
          SAMPLES.volume.subarray(index * side * side, (index + 1) * side * side),
        );
        expect(viewer.slice(index)).toMatchObject({ restored: wanted, original: wanted });
      }
      return;
    }
    if (view?.kind !== 'recording') throw new Error('it is not shown as a recording');
    expect(view.channels).toHaveLength(channels);
    const [trace] = await viewer.traces({
      start: 0,
      end: view.duration,
      columns: samples,
      channels: [7],
    });
    const wanted = Float32Array.from(
      { length: samples },
      (_, at) => SAMPLES.recording[at * channels + 7]!,
    );
    expect(trace).toMatchObject({ restored: { min: wanted }, original: { min: wanted } });
  }

  test.each(Object.keys(CONTAINERS[kind]))(
    'in %s packs as if bare, comes back and is shown',
    async (name) => {
      const [source, archive] = [join(folder, name), join(scratchFolder(), 'a.cfa')];
      const report = await engine.pack([source], archive, OPTIONS);
      const files = report.entries.filter(({ type }) => type === 'file');
      expect(
        files.flatMap(({ warnings, note }) => [
          ...warnings,
          ...(note?.includes('stays') ? [note] : []),
        ]),
      ).toEqual([]);
      expect(frameBytesOf(report)).toBeLessThan(OVERHEAD.share * bareBytes + OVERHEAD.bytes);

      for (const decoder of ['engine', 'receiver'] as const) {
        const { target, problems } = await restored(decoder, archive);
        expect(problems).toEqual([]);
        expect(snapshot(join(target, name), { attributes: false })).toEqual(
          snapshot(source, { attributes: false }),
        );
      }

      const largest = files.reduce((a, b) => (a.originalBytes >= b.originalBytes ? a : b));
      expect(largest.kind).toBe(kind);
      const original = fs.readFileSync(join(folder, largest.path));
      const range = {
        start: Math.floor(original.length / 3),
        end: Math.floor(original.length * 0.7),
      };
      const parts: Uint8Array[] = [];
      await engine.cat(archive, largest.path, (bytes) => void parts.push(Buffer.from(bytes)), {
        range,
      });
      expect(Buffer.concat(parts).equals(original.subarray(range.start, range.end))).toBe(true);

      await engine.withArchive(archive, {}, async (open) => {
        const viewer = engine.inspect(open, largest.path, join(folder, largest.path));
        await expectShown(viewer);
        expect(await viewer.compare()).toMatchObject({
          missingFiles: 0,
          differingBytes: 0,
          differingSamples: 0,
        });
      });

      const [surveyed] = (await engine.survey([source])).entries.filter(
        ({ path }) => path === largest.path,
      );
      expect(surveyed!.kind).toBe(kind);
    },
  );
});
