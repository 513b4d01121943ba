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
import {
  brainVisionHeader,
  EEGLAB_DATASET,
  folderOf,
  joined,
  matFile,
  metaImageHeader,
  niftiHeader,
  nrrdHeader,
  smallDicom,
  smallEdf,
  tiffFile,
  tiffPage,
  VOXELS,
  wfdbHeader,
  type Files,
} from '../../support/format-files.js';
import { mutate } from '../../support/mutants.js';
import { sourceOf } from '../../../src/engine/layout/byte-source.js';
import { recogniseForViewing } from './look.js';

const MUTANTS = 600;
const matrix = [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0];

/** The first file of each is recognised, and the last is mutated. */
const SEEDS: Record<string, Files> = {
  EDF: { file: smallEdf({ onsets: [0, 1, 5] }) },
  BrainVision: {
    'run.eeg': VOXELS,
    'run.vhdr': brainVisionHeader({ DataOffset: '4', TrailerSize: '4' }),
  },
  'vectorized BrainVision': {
    'run.eeg': VOXELS,
    'run.vhdr': brainVisionHeader({ DataOrientation: 'VECTORIZED', DataPoints: '12' }),
  },
  WFDB: { 'rec.dat': VOXELS, 'rec.hea': wfdbHeader('212x1+3') },
  EEGLAB: { 'a.fdt': VOXELS, 'a.set': matFile({ EEG: [EEGLAB_DATASET] }) },
  'compressed EEGLAB': { 'a.fdt': VOXELS, 'a.set': matFile(EEGLAB_DATASET, true) },
  'explicit DICOM': {
    file: smallDicom([
      [0x0028_0006, 'US', 1],
      [0x0028_0008, 'IS', '1'],
      [0x0028_0101, 'US', 12],
    ]),
  },
  'nested DICOM': {
    file: smallDicom([
      [
        0x5200_9229,
        'SQ',
        Buffer.from(
          'feff00e0ffffffff2800459153510000fffffffffeff00e00a00000028005310445302003720feffdde000000000feff0de000000000',
          'hex',
        ),
      ],
    ]),
  },
  'implicit DICOM': { file: smallDicom([], 'implicit').subarray(132) },
  'NIfTI-1': { file: joined(niftiHeader({ matrix }), VOXELS) },
  'NIfTI-2': { file: joined(niftiHeader({ version: 2, matrix }), VOXELS) },
  Analyze: { 'a.img': VOXELS, 'a.hdr': niftiHeader({ magic: '' }) },
  NRRD: { file: joined(nrrdHeader({ 'byte skip': '0', 'line skip': '0' }), VOXELS) },
  MetaImage: {
    'a.raw': VOXELS,
    'a.mhd': metaImageHeader({ HeaderSize: '-1', ElementDataFile: 'a.raw' }),
  },
  TIFF: {
    file: tiffFile(VOXELS, [
      tiffPage(0, { 273: [16, 32], 277: [1], 278: [2], 284: [2], 339: [2] }),
      tiffPage(40, { 277: [1], 284: [2] }),
    ]),
  },
  BigTIFF: {
    file: tiffFile(VOXELS, [tiffPage(16), tiffPage(0, { 322: [2], 323: [3], 324: [40, 52] })], {
      big: true,
    }),
  },
  FASTA: { file: '; note\n>a\nACGTACGT\n>b\nacgtn\n' },
};

test.each(Object.entries(SEEDS))(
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
