import { expect, test } from 'vitest';
import { MALFORMED, recognise } from '../../../src/engine/formats/recognise.js';
import { Recording } from '../../../src/engine/inspect/recording.js';
import { drawTraces } from '../../../src/engine/inspect/traces.js';
import { volumeOf } from '../../../src/engine/inspect/volume.js';
import { partitionFile } from '../../../src/engine/layout/blocks.js';
import { Random } from '../../../src/engine/samples/random.js';
import { folderOf, joined, ramp, type Files } from '../../support/format-files.js';
import * as make from '../../support/instrument-files.js';
import { mutate } from '../../support/mutants.js';
import { recogniseForViewing } from './look.js';

const MUTANTS = 250;
const { fifBlock, fifBuffer, fifFile, intanBlocks, intanHeader, nsxHeader, nsxPacket } = make;
const SAMPLES = make.shorts(make.multiplexed(6, 8));
const INFO = intanHeader([3, 0], [0, 0, 1]);

/** The first file of each is recognised, and the last is mutated. */
const SEEDS: Record<string, Files> = {
  SpikeGLX: { 'a.bin': SAMPLES, 'a.meta': make.spikeGlxMeta() },
  'Open Ephys binary': {
    'continuous.dat': SAMPLES,
    '../../structure.oebin': make.OPEN_EPHYS_STRUCTURE,
  },
  'Open Ephys continuous': { 'a.continuous': make.continuousFile([0]) },
  RHD: { a: joined(intanHeader([1, 3], [0, 2]), intanBlocks([60, 1, 1], [0, 600])) },
  RHS: { a: joined(intanHeader('RHS', [3]), intanBlocks([128], [0])) },
  'Intan amplifiers': { 'amplifier.dat': SAMPLES, 'time.dat': Buffer.alloc(64), 'info.rhd': INFO },
  'an Intan channel': { 'amp-A-000.dat': SAMPLES, 'amp-A-001.dat': SAMPLES, 'info.rhd': INFO },
  'raw FIF': {
    a: fifFile(fifBlock(102, make.fifInteger(301, 1), ...ramp(20).map((at) => fifBuffer(at, 2)))),
  },
  'FIF epochs': { a: fifFile(make.FIF_EPOCHS) },
  'a FIF average': { a: fifFile(make.FIF_AVERAGE) },
  NCS: { 'a.ncs': make.ncsFile([0, 5]) },
  'Neuralynx spikes': { 'a.nst': make.STEREOTRODE },
  'NSx 2.1': { 'a.ns2': make.OLD_NSX },
  'the NEV of NSx 2.1': { 'a.ns2': make.OLD_NSX, 'a.nev': make.OLD_NEV },
  'NSx 2.3': { a: joined(nsxHeader(2), nsxPacket(2, 0, 0, 3), nsxPacket(2, 900, 3, 3)) },
  'NSx with stamped samples': {
    a: joined(nsxHeader(3, 1e9), ...ramp(9).map((at) => nsxPacket(3, 1e6 * at, at, 1))),
  },
  CNT: { 'a.cnt': make.cntFile({ stated: 0, block: 4 }) },
  MRC: { 'a.mrc': make.mrcFile(1, make.shorts(ramp(60))) },
};

test.each(Object.entries(SEEDS))(
  'mutants of %s are modelled soundly or not at all',
  async (_, files) => {
    const names = Object.keys(files);
    const target = names.at(-1)!;
    const random = new Random(names.join().length);
    let viewed = 0;
    for (let round = 0; round < MUTANTS; round++) {
      const source = folderOf({ ...files, [target]: mutate(Buffer.from(files[target]), random) })(
        names[0],
      );
      const { regions, summary, reason } = recognise(source);
      const side = { ...recogniseForViewing(source), source, fileFormat: '', sidecars: [] };
      expect([reason, side.reason]).not.toContain(MALFORMED);
      expect(JSON.stringify([summary, reason, side.facts])).not.toContain('Secret');
      // The planner drops or shortens a region that overlaps, overruns or holds part of a record.
      const kept = partitionFile(regions, source.size).filter(
        ({ shape }) => shape.kind !== 'bytes',
      );
      expect(kept.map(({ length }) => length)).toEqual(regions.map(({ length }) => length));

      const recording = Recording.of(side);
      if (recording) {
        const request = { start: 0, end: recording.describe().duration, columns: 4, channels: [0] };
        const [trace] = await drawTraces(recording, recording, request);
        expect(trace.differs).not.toContain(1);
      }
      if (recording ?? volumeOf(side)?.picture(0)) viewed++;
    }
    expect(viewed).toBeGreaterThan(MUTANTS / 50);
  },
);
