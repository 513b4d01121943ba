import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import type { RecordingOverview } from '../../../src/engine/inspect/viewer.js';
import { joined, ramp } from '../../support/format-files.js';
import * as make from '../../support/instrument-files.js';
import { packedLab, values } from './packed-lab.js';

const { fifBlock, fifBuffer, fifFile, intanBlocks, intanHeader, multiplexed } = make;
const { nsxHeader, nsxPacket, numbers, shorts, stored, stretch } = make;

const raw = (...tags: Buffer[]) => fifFile(fifBlock(102, ...tags));
const SKIPPING = raw(
  make.fifInteger(301, 7),
  fifBuffer(0, 10),
  make.fifInteger(301, 2),
  fifBuffer(10, 10),
  fifBuffer(20, 4),
);
/** A gzip file is opened only where that saves room. */
const WAVE = ramp(40_000, (at) => Math.round(9000 * Math.sin(at / 50)));
const VOXELS = ramp(60, (at) => at + 100);

const { open, same, changed } = packedLab({
  'ap.bin': shorts(multiplexed(3, 20)),
  'ap.meta': make.spikeGlxMeta(),
  'lf.bin': shorts(multiplexed(3, 20)),
  'lf.meta': make.spikeGlxMeta({
    snsApLfSy: '0,2,1',
    snsSaveChanSubset: '3,5:6',
    imSampRate: '2500',
  }),
  'two.bin': shorts(multiplexed(3, 20)),
  'two.meta': make.spikeGlxMeta({ acqApLfSy: '3,0,1', imMaxInt: '6400' }),
  'ni.bin': shorts(multiplexed(2, 20)),
  'ni.meta': 'nSavedChans=2\nniAiRangeMax=32768\nniMAGain=4\nniSampRate=100\nsnsMnMaXaDw=0,1,0,1\n',
  'oe/structure.oebin': make.OPEN_EPHYS_STRUCTURE,
  'oe/continuous/folder/continuous.dat': shorts(multiplexed(2, 20)),
  '100_CH1.continuous': make.continuousFile([5000, 6024, 9096]),
  '100_CH2.continuous': make.continuousFile([5000, 6024, 9096], 1),
  'old.continuous': make.continuousFile([0, 1024], 0, false),
  'CSC1.ncs': make.ncsFile([7, 8, 9, 12.5, 13.5]),
  'drift.ncs': make.ncsFile(ramp(40, (at) => at * 1.001 + (at >= 30 ? 2 : 0))),
  'ST1.nst': make.STEREOTRODE,
  'first.rhd': joined(intanHeader([1, 0], [0, 1]), intanBlocks([60, 15], [0, 60])),
  'all.rhd': joined(
    intanHeader([3, 0], [0, 1, 2, 3, 4, 4]),
    intanBlocks([128, 32, 1, 1, 128, 128], [-128, 0, 20_128]),
  ),
  'all.rhs': joined(
    intanHeader('RHS', [0, 4, 6]),
    intanBlocks([128, 128, 128, 128, 128], [0, 128]),
  ),
  'intan/info.rhd': intanHeader([3, 0], [0, 0, 1]),
  'intan/time.dat': numbers('Int32', ramp(40)),
  'intan/amplifier.dat': shorts(multiplexed(2, 40)),
  'intan/lowpass.dat': shorts(multiplexed(2, 10)),
  'intan/auxiliary.dat': shorts(stretch(0, 40)),
  'intan/amp-A-000.dat': shorts(stretch(0, 40)),
  'intan/amp-A-001.dat': shorts(stretch(1, 40)),
  'old.ns2': make.OLD_NSX,
  'old.nev': make.OLD_NEV,
  'paused.ns2': joined(nsxHeader(2), nsxPacket(2, 300, 0, 10), nsxPacket(2, 900, 10, 10)),
  'crashed.ns2': joined(nsxHeader(3), nsxPacket(3, 0, 0, 10), nsxPacket(3, 0, 10, 10, 0)),
  'ptp.ns2': joined(
    nsxHeader(3, 1e9),
    ...ramp(30).map((at) => nsxPacket(3, 1e6 * (at < 20 ? at : at + 50), at, 1)),
  ),
  'plain.cnt': make.cntFile(),
  'wide.cnt': make.cntFile({ bits: 32, stated: 0, isClosed: false }),
  'blocks.cnt': make.cntFile({ block: 20, stated: 0 }),
  'skips_raw.fif': SKIPPING,
  'long_raw.fif.gz': gzipSync(
    raw(fifBuffer(0, 50), make.fifTag(300, 2, numbers('Int16', WAVE, 'BE'))),
  ),
  'short_raw.fif': raw(...ramp(40).map((at) => fifBuffer(3 * at, 3, 'Float'))),
  'cut_raw.fif': raw(fifBuffer(0, 20, 'Double')).subarray(0, -25),
  'a-epo.fif': fifFile(make.FIF_EPOCHS),
  'a-ave.fif': fifFile(make.FIF_AVERAGE),
  'big.mrc': make.mrcFile(1, numbers('Int16', VOXELS, 'BE'), 'BE'),
  'signed.mrc': make.mrcFile(0, Buffer.from(VOXELS)),
  'imod.rec': make.mrcFile(0, Buffer.from(VOXELS), 'LE', { 152: 'IMOD', 208: '\0\0\0\0' }),
  'half.mrc': make.mrcFile(12, shorts(ramp(60, () => 0x3e00))),
});

const intanMicrovolts = (value: number) => 0.195 * (value - 32_768);

/** A file and a channel; its name, unit and rate; a time; the value then. */
const SAMPLES: [string, number, string, string, number, number, number][] = [
  ['ap.bin', 0, 'AP0', 'µV', 30_000, 1e-4, 2 * stored(0, 3)],
  ['ap.bin', 1, 'AP2', 'µV', 30_000, 0, stored(1, 0)],
  ['ap.bin', 2, 'SY0', '', 30_000, 0, stored(2, 0)],
  ['lf.bin', 1, 'LF2', 'µV', 2500, 0, 8 * stored(1, 0)],
  ['two.bin', 0, 'AP0', 'µV', 30_000, 0, stored(0, 0)],
  ['ni.bin', 0, '0', 'V', 100, 0.05, stored(0, 5) / 4],
  ['oe/continuous/folder/continuous.dat', 0, 'CH1', 'µV', 30_000, 0, stored(0, 0) / 2],
  ['oe/continuous/folder/continuous.dat', 1, 'ADC1', 'V', 30_000, 1e-4, stored(1, 3) / 4],
  ['100_CH2.continuous', 0, 'CH1', 'µV', 1024, 4.5, stored(1, 2560) / 2],
  ['old.continuous', 0, 'CH1', 'µV', 1024, 1.5, stored(0, 1536) / 2],
  ['CSC1.ncs', 0, 'CSC1', 'µV', 512, 6, -2 * stored(0, 1792)],
  ['ST1.nst', 1, 'Wire 2', 'µV', 512, 0.25, -3 * stored(1, 128)],
  ['first.rhd', 0, 'E0', 'µV', 20_000, 0.004, intanMicrovolts(stored(0, 80))],
  ['all.rhd', 1, 'E1', 'V', 5000, 0.01, 37.4e-6 * stored(1, 50)],
  ['all.rhd', 3, 'Temperature 1', '°C', 156.25, 0, stored(3, 0) / 100],
  ['all.rhd', 4, 'E3', 'V', 20_000, 0, 312.5e-6 * (stored(4, 0) - 32_768)],
  ['all.rhd', 5, 'Digital inputs', '', 20_000, 0.01, stored(5, 200)],
  ['all.rhs', 1, 'E0 DC', 'mV', 20_000, 0.01, -19.23 * (stored(1, 200) - 512)],
  ['all.rhs', 4, 'Digital outputs', '', 20_000, 0.01, stored(4, 200)],
  ['intan/amplifier.dat', 1, 'E1', 'µV', 20_000, 0.001, 0.195 * stored(1, 20)],
  ['intan/lowpass.dat', 1, 'E1', 'µV', 5000, 0.001, 0.195 * stored(1, 5)],
  ['intan/auxiliary.dat', 0, 'E2', 'V', 20_000, 0.001, 37.4e-6 * stored(0, 20)],
  ['intan/amp-A-001.dat', 0, 'E1', 'µV', 20_000, 0.001, 0.195 * stored(1, 20)],
  ['old.ns2', 1, '6', 'µV', 1000, 0.007, stored(1, 7) / 4],
  ['paused.ns2', 1, 'e2', 'µV', 1000, 0.025, stored(1, 15) / 4],
  ['crashed.ns2', 0, 'e1', 'µV', 1000, 0.019, stored(0, 19) / 4],
  ['ptp.ns2', 1, 'e2', 'µV', 1000, 0.075, stored(1, 25) / 4],
  ...['plain.cnt', 'wide.cnt', 'blocks.cnt'].map((name): (typeof SAMPLES)[number] => [
    name,
    1,
    'Cz',
    'µV',
    500,
    0.09,
    2 * (stored(1, 45) - 100),
  ]),
  ['skips_raw.fif', 1, 'A name of many letters', 'µV', 100, 0.42, 4 * stored(1, 22)],
  ['long_raw.fif.gz', 0, 'EEG 1', 'µV', 100, 0.22, 4 * stored(0, 22)],
  ['short_raw.fif', 0, 'EEG 1', 'µV', 100, 1.1, 4 * stored(0, 110)],
  ['cut_raw.fif', 0, 'EEG 1', 'µV', 100, 0.18, 4 * stored(0, 18)],
  ['a-epo.fif', 0, 'EEG 1', 'µV', 100, 0.25, 2 * stored(0, 25)],
  ['a-ave.fif', 1, 'A name of many letters', 'µV', 50, 0.2, stored(1, 10) + 2],
];

const overviewOf = (name: string) => open(name).overview().view as RecordingOverview;

test.each(SAMPLES)('%s shows channel %i', (file, channel, name, unit, rate, time, value) => {
  expect(overviewOf(file).channels[channel]).toEqual({ name, unit, rate: expect.closeTo(rate) });
  expect(open(file).valuesAt(time, [channel])[0].restored / value).toBeCloseTo(1, 5);
});

test.each([
  ['100_CH1.continuous', [2, 4]],
  ['CSC1.ncs', [3, 5.5]],
  ['drift.ncs', [30, 32.001]],
  ['all.rhd', [0.013, 1.013]],
  ['paused.ns2', [0.01, 0.02]],
  ['crashed.ns2', []],
  ['ptp.ns2', [0.02, 0.07]],
  ['skips_raw.fif', [0.1, 0.3]],
])('the pauses of %s are marked', (file, times) => {
  expect(values(overviewOf(file).gaps.flatMap(({ start, end }) => [start, end]))).toEqual(times);
});

test('clocks are read', () => {
  expect(['ap.bin', 'paused.ns2', 'plain.cnt'].map((file) => overviewOf(file).clock)).toEqual([
    { date: '2021-05-01', seconds: 56_667 },
    { date: '2023-01-31', seconds: 3723.5 },
    { date: null, seconds: 63_331 },
  ]);
});

test('stamps are neither channels nor events', async () => {
  expect(overviewOf('CSC1.ncs').channels).toHaveLength(1);
  expect((await open('CSC1.ncs', same('CSC1.ncs')).events()).restored.events).toEqual([]);
});

test.each(['ptp.ns2', 'paused.ns2', '100_CH1.continuous'])(
  'a changed sample of %s leads to its byte',
  async (file) => {
    const fromEnd = file.endsWith('ns2') ? 2 : 12;
    const viewer = open(file, changed(file, -fromEnd, [9]));
    const { samplePlaces } = await viewer.prove();
    expect(samplePlaces.map((place) => viewer.byteOf(place).offset)).toEqual([
      same(file)[file].length - fromEnd,
    ]);
  },
);

test.each([
  ['big.mrc', 159],
  ['signed.mrc', 159 - 256],
  ['imod.rec', 159],
  ['half.mrc', 1.5],
])('%s shows its voxels and their size', async (file, last) => {
  const viewer = open(file);
  expect(viewer.voxel({ kind: 'volume', slice: 3, x: 4, y: 2 }).restored).toEqual([last]);
  const { spacing } = await viewer.section({ plane: 0, index: 0, volume: 0 });
  expect(values(spacing?.map((millimetres) => millimetres * 1e7))).toEqual([1, 2]);
});
