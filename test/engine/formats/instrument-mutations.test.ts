import { expect, test } from 'vitest';
import { MALFORMED, recognise } from '../../../src/engine/formats/recognise.js';
import { Recording } from '../../../src/engine/inspect/recording.js';
import { drawTraces } from '../../../src/engine/inspect/traces.js';
import { volumeOf } from '../../../src/engine/inspect/volume.js';
import { partitionFile } from '../../../src/engine/layout/blocks.js';
import { Random } from '../../../src/engine/samples/random.js';
import { folderOf } from '../../support/format-files.js';
import { INSTRUMENT_SEEDS } from '../../support/format-seeds.js';
import { mutate } from '../../support/mutants.js';
import { recogniseForViewing } from './look.js';

const MUTANTS = 250;

test.each(Object.entries(INSTRUMENT_SEEDS))(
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
