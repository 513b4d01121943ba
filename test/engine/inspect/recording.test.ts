import { truncateSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import {
  brainVisionHeader,
  bytesOf,
  patched,
  SMALL_EDF,
  smallEdf,
  VOXELS,
  wfdbHeader,
  type Files,
} from '../../support/format-files.js';
import { packedLab, values } from './packed-lab.js';

const LONG_SAMPLES = 2_400_000;

const FILES: Files = {
  'plain.edf': smallEdf(),
  'gaps.edf': smallEdf({ onsets: [0.5, 1.5, 5.5, 6.5, 10.5] }),
  'no-rate.edf': patched(smallEdf(), 244, '0'),
  'run.vhdr': brainVisionHeader({ BinaryFormat: 'IEEE_FLOAT_32' }),
  'run.eeg': bytesOf(Float32Array.of(2, 0, 4, NaN, 6, 1)),
  'long.vhdr': brainVisionHeader({ DataFile: 'long.eeg', DataOrientation: 'VECTORIZED' }),
  'long.eeg': bytesOf(new Int16Array(2 * LONG_SAMPLES).map((_, index) => index / 1000)),
  'rec.hea': wfdbHeader(212),
  'rec.dat': Uint8Array.of(0x6e, 0xf0, 0x4c, 0xd2, 0x00, 0xdc),
  'stated.bin': VOXELS,
};
const { archive, open, same, changed } = packedLab(FILES, {
  layoutByPath: { 'lab/stated.bin': 'int16,channels=3,rate=4' },
});

test('a recording is described from the archive alone', () => {
  expect(open('plain.edf').describe()).toMatchObject({
    format: 'EDF+',
    originalBytes: null,
    view: {
      channels: [
        { name: 'Cz', unit: 'uV', rate: 100 },
        { name: 'Temp', unit: 'degC', rate: 2 },
      ],
      timeUnit: 'seconds',
      duration: 10,
      gaps: [],
    },
  });
});

test("a recording is decimated in physical units, at each channel's own rate", async () => {
  const [cz, temp] = await open('plain.edf').traces({
    start: 1.5,
    end: 3.5,
    columns: 2,
    channels: [0, 1],
  });
  expect([cz.restored.min, cz.restored.max].map(values)).toEqual([
    [15, 25],
    [24.9, 34.9],
  ]);
  expect([temp.restored.min, temp.restored.max].map(values)).toEqual([
    [33, 35],
    [34, 36],
  ]);
  expect(cz).toMatchObject({ original: null, difference: null, differs: null });
});

test('a recording shows single samples when zoomed in, and nothing past its end', async () => {
  const [cz] = await open('plain.edf').traces({
    start: 9.98,
    end: 10.01,
    columns: 6,
    channels: [0],
  });
  expect(values(cz.restored.max)).toEqual([99.8, NaN, 99.9, NaN, NaN, NaN]);
});

test('a recording leaves its gaps empty, and places what follows at its true time', async () => {
  const file = open(
    'gaps.edf',
    changed('gaps.edf', SMALL_EDF.header + 2 * (3 * SMALL_EDF.recordSamples + 50), [0]),
  );
  expect(file.describe().view).toMatchObject({
    duration: 11,
    gaps: [
      { start: 2, end: 5 },
      { start: 7, end: 10 },
    ],
  });
  const [cz] = await file.traces({ start: 0, end: 11, columns: 11, channels: [0] });
  expect(values(cz.restored.min)).toEqual([0, 10, NaN, NaN, NaN, 20, 30, NaN, NaN, NaN, 40]);
  expect((await file.compare()).firstSample).toEqual({
    kind: 'recording',
    channel: 0,
    time: 6.5,
  });
});

test('a recording without a rate counts samples', () => {
  expect(open('no-rate.edf').describe().view).toMatchObject({
    timeUnit: 'samples',
    duration: 1000,
    channels: [{ rate: null }, { rate: null }],
  });
});

test('a recording reports one changed sample at its place, though decimation hides it in the trace', async () => {
  const offset = SMALL_EDF.header + 2 * (4 * SMALL_EDF.recordSamples + 25);
  const file = open('plain.edf', changed('plain.edf', offset, [(425 + 3) & 0xff]));
  const [cz, temp] = await file.traces({ start: 0, end: 10, columns: 5, channels: [0, 1] });
  expect(cz.original).toEqual(cz.restored);
  expect(values(cz.difference?.max)).toEqual([0, 0, 0.3, 0, 0]);
  expect(values(cz.differs)).toEqual([0, 0, 1, 0, 0]);
  expect(values(temp.differs)).toEqual([0, 0, 0, 0, 0]);
  expect(await file.compare()).toEqual({
    files: 1,
    missingFiles: 0,
    differingBytes: 1,
    differingSamples: 1,
    firstByte: { path: 'lab/plain.edf', offset },
    firstSample: { kind: 'recording', channel: 0, time: 4.25 },
  });
});

test.each([
  ['header', 20],
  ['annotation', SMALL_EDF.header + 2 * SMALL_EDF.recordSamples - 1],
])('a recording counts a changed %s as bytes, not samples', async (_part, offset) => {
  expect(await open('plain.edf', changed('plain.edf', offset, '!')).compare()).toMatchObject({
    differingBytes: 1,
    differingSamples: 0,
    firstByte: { offset },
    firstSample: null,
  });
});

test('a recording notices an original that is cut short while it is open', async () => {
  const file = open('plain.edf', same('plain.edf'));
  expect(await file.compare()).toMatchObject({ differingBytes: 0, firstByte: null });
  const size = SMALL_EDF.header + 2 * 6 * SMALL_EDF.recordSamples;
  truncateSync(file.original, size);
  const [cz] = await file.traces({ start: 0, end: 10, columns: 5, channels: [0] });
  expect(values(cz.original?.min)).toEqual([0, 20, 40, NaN, NaN]);
  expect(values(cz.differs)).toEqual([0, 0, 0, 1, 1]);
  expect(await file.compare()).toMatchObject({
    differingBytes: FILES['plain.edf'].length - size,
    firstByte: { offset: size },
  });
});

test('a recording tells -0 from 0, and takes the same NaN for no difference', async () => {
  const file = open('run.eeg', { ...same('run.vhdr'), ...changed('run.eeg', 7, [0x80]) });
  const [first, second] = await file.traces({
    start: 0,
    end: 0.006,
    columns: 3,
    channels: [0, 1],
  });
  expect(values(first.restored.max)).toEqual([1, 2, 3]);
  expect(values(second.differs)).toEqual([1, 0, 0]);
  expect(await file.compare()).toMatchObject({
    differingSamples: 1,
    firstSample: { channel: 1, time: 0 },
  });
});

test('a recording of packed samples is unpacked, with its baseline', async () => {
  const file = open('rec.dat', { ...same('rec.hea'), ...changed('rec.dat', 5, [0]) });
  const request = { start: 0, end: 2 / 360, columns: 2 };
  const [[first], [second]] = await Promise.all(
    [0, 1].map((channel) => file.traces({ ...request, channels: [channel] })),
  );
  expect([first.restored.min, second.restored.min].map(values)).toEqual([
    [1, 2],
    [-1, 1],
  ]);
  expect((await file.compare()).firstSample).toEqual({
    kind: 'recording',
    channel: 1,
    time: 1 / 360,
  });
});

test('a recording has the layout that was stated when it was packed', () => {
  expect(open('stated.bin').describe().view).toMatchObject({
    duration: 2,
    channels: { length: 3 },
  });
});

test('a recording of many frames decodes only those in view', async () => {
  const file = open('long.eeg');
  const decode = vi.spyOn(archive().frames, 'source');
  const [trace] = await file.traces({ start: 4000, end: 4010, columns: 1, channels: [1] });
  expect([trace.restored.min, trace.restored.max].map(values)).toEqual([[4400], [4404]]);
  expect(new Set(decode.mock.calls.map(([frame]) => frame)).size).toBe(1);
  decode.mockRestore();
});

test('a recording of many pieces is drawn and compared whole, or cancelled', async () => {
  const file = open('long.eeg', { ...same('long.vhdr'), ...changed('long.eeg', -2, [0]) });
  const request = { start: 0, end: 4800, columns: 2, channels: [1] };
  const [trace] = await file.traces(request);
  expect([trace.restored.min, trace.restored.max, trace.differs].map(values)).toEqual([
    [2400, 3600],
    [3599, 4799],
    [0, 1],
  ]);
  expect((await file.compare()).firstSample).toMatchObject({
    channel: 1,
    time: expect.closeTo(4799.998, 6),
  });
  const signal = AbortSignal.abort();
  await expect(file.traces(request, signal)).rejects.toMatchObject({ kind: 'cancelled' });
  await expect(file.compare({ signal })).rejects.toMatchObject({ kind: 'cancelled' });
});

test.each([{ columns: 0 }, { columns: 1e9 }, { end: 0 }, { end: Infinity }, { channels: [2] }])(
  'a recording refuses the request %o',
  async (fault) => {
    const request = { start: 0, end: 1, columns: 1, channels: [0], ...fault };
    await expect(open('plain.edf').traces(request)).rejects.toMatchObject({ kind: 'usage' });
  },
);
