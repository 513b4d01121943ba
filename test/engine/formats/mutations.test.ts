import { expect, test } from 'vitest';
import { MALFORMED } from '../../../src/engine/formats/recognise.js';
import { Recording } from '../../../src/engine/inspect/recording.js';
import { listEvents } from '../../../src/engine/inspect/events.js';
import { atOnce } from '../../../src/engine/inspect/pause.js';
import { drawSlice } from '../../../src/engine/inspect/sections.js';
import { drawTraces } from '../../../src/engine/inspect/traces.js';
import { volumeOf } from '../../../src/engine/inspect/volume.js';
import { unitBytes } from '../../../src/engine/layout/shape.js';
import { Random } from '../../../src/engine/samples/random.js';
import { folderOf } from '../../support/format-files.js';
import { FORMAT_SEEDS } from '../../support/format-seeds.js';
import { mutate } from '../../support/mutants.js';
import { sourceOf } from '../../../src/engine/layout/byte-source.js';
import { recogniseForViewing } from './look.js';

const MUTANTS = 600;

test('a NumPy file may end inside its first field', () => {
  const source = folderOf({ file: Buffer.from('\x93NUMPY\x01\0', 'latin1') })('file');
  expect(recogniseForViewing(source).reason).toBe('The file ends inside its header.');
});

test.each(Object.entries(FORMAT_SEEDS))(
  'mutants of %s give sound regions, or none, and can be viewed',
  async (format, files) => {
    const names = Object.keys(files);
    const target = names.at(-1)!;
    const random = new Random(target.length);
    let [modelled, viewed] = [0, 0];
    for (let round = 0; round < MUTANTS; round++) {
      const source = folderOf({ ...files, [target]: mutate(Buffer.from(files[target]), random) })(
        names[0],
      );
      const side = { ...recogniseForViewing(source), source };
      expect(side.reason, 'a parser failed where it should have checked').not.toBe(MALFORMED);
      expect(JSON.stringify([side.summary, side.reason, side.facts])).not.toContain('Secret');
      expect(Number.isFinite(side.series?.position ?? 0)).toBe(true);

      let end = 0;
      for (const { offset, length, shape } of side.regions) {
        const isSound =
          Number.isInteger(offset) &&
          offset >= end &&
          length > 0 &&
          length % unitBytes(shape) === 0;
        end = offset + length;
        expect([isSound, end <= side.samples.size]).toEqual([true, true]);
      }
      modelled += Math.sign(side.regions.length);

      // The original is a copy with every sample byte inverted, so each view must mark a difference.
      const inverted = Buffer.from(side.samples.read(0, side.samples.size));
      for (const { offset, length } of side.regions)
        for (let at = offset; at < offset + length; at++) inverted[at]! ^= 0xff;
      const original = { ...side, samples: { ...side.samples, ...sourceOf(inverted) } };

      const [picture, changed] = [side, original].map((one) => {
        const volume = volumeOf(one);
        return volume?.picture(volume.pictures - 1);
      });
      if (picture) {
        const pair = { restored: picture, original: changed!, path: '', originalProblem: null };
        expect(atOnce(drawSlice(pair)).differs).toContain(1);
        viewed++;
      }
      const recording = Recording.of(side);
      if (recording) {
        const request = { start: 0, end: recording.describe().duration, columns: 4, channels: [0] };
        const [trace] = await drawTraces(recording, Recording.of(original), request);
        expect(trace.differs).toContain(1);
        expect(atOnce(listEvents(recording)).isWhole).toBe(true);
        viewed++;
      }
    }
    expect(modelled).toBeGreaterThan(MUTANTS / 50);
    expect(modelled).toBeLessThan(MUTANTS);
    expect(viewed > 0).toBe(format !== 'FASTA');
  },
);
