import { mkdirSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { inspect, openArchive, pack, type Archive } from '../../src/engine/index.js';
import {
  brainVisionHeader,
  bytesOf,
  joined,
  niftiHeader,
  patched,
  ramp,
  SMALL_EDF,
  smallDicom,
  smallEdf,
  tiffFile,
  tiffPage,
  VOXELS,
  wfdbHeader,
  type Files,
} from '../support/format-files.js';

const LONG_SAMPLES = 2_400_000;
const WIDE = 4100;
const at = (z: number) =>
  smallDicom([
    [0x0020_0032, 'DS', `0\\0\\${z}`],
    [0x0028_1052, 'DS', `${z}`],
  ]);
const colour = (photometric: string, planar: number, pixels: number[]) =>
  smallDicom([
    [0x0020_000e, 'UI', `2.25.${planar}`],
    [0x0028_0002, 'US', 3],
    [0x0028_0004, 'CS', photometric],
    [0x0028_0006, 'US', planar],
    [0x0028_0010, 'US', 1],
    [0x0028_0011, 'US', 2],
    [0x0028_0100, 'US', 8],
    [0x0028_1053, 'DS', ''],
    [0x7fe0_0010, 'OB', Uint8Array.from(pixels)],
  ]);

const SCAN = joined(niftiHeader({ sizes: [100, 100] }), bytesOf(Int16Array.from(ramp(10_000))));
const ZIPPED_SCAN = gzipSync(SCAN);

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
  'a.dcm': at(20),
  'b.dcm': at(-5),
  'c.dcm': at(7.5),
  'overlay.dcm': smallDicom([
    [0x0020_000e, 'UI', '2.25.8'],
    [0x0028_0101, 'US', 12],
    [0x0028_0103, 'US', 1],
    [0x7fe0_0010, 'OW', bytesOf(Uint16Array.from(ramp(12, (index) => (index ? 0x8001 : 0x0fff))))],
  ]),
  'planar.dcm': colour('RGB', 1, [1, 2, 3, 4, 5, 6]),
  'ybr.dcm': colour('YBR_FULL', 0, [50, 128, 128, 76, 85, 255]),
  'ras.nii': joined(
    niftiHeader({ slope: 10, matrix: [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0] }),
    VOXELS,
  ),
  'sagittal.nii': joined(niftiHeader({ matrix: [0, 0, 4, 0, 0, -3, 0, 0, 2, 0, 0, 0] }), VOXELS),
  'wide.tif': tiffFile(bytesOf(Uint16Array.from(ramp(3 * WIDE))), [tiffPage(16, { 256: [WIDE] })]),
  'stated.bin': VOXELS,
  'notes.txt': 'some notes\n',
  'strain.fa': '>one\nACGTAC\nGT\n>two x\nTTGACC\nAGGT\n',
  'scan.nii.gz': ZIPPED_SCAN,
};

let root: string;
let archive: Archive;

beforeAll(async () => {
  root = mkdtempSync(join(tmpdir(), 'coldframe-inspect-'));
  mkdirSync(join(root, 'lab'));
  for (const [name, bytes] of Object.entries(FILES)) writeFileSync(join(root, 'lab', name), bytes);
  await pack([join(root, 'lab')], join(root, 'lab.cfa'), {
    layoutByPath: { 'lab/stated.bin': 'int16,channels=3,rate=4' },
  });
  archive = openArchive(join(root, 'lab.cfa'));
  // What follows works from the archive, and from originals that each test writes for itself.
  rmSync(join(root, 'lab'), { recursive: true });
});

afterAll(() => {
  archive.close();
  rmSync(root, { recursive: true });
});

/** Opens a file beside a folder that holds these originals. */
function open(name: string, originals: Files = {}) {
  const folder = mkdtempSync(join(root, 'originals-'));
  for (const [other, bytes] of Object.entries(originals)) writeFileSync(join(folder, other), bytes);
  const original = join(folder, name);
  return Object.assign(inspect(archive, `lab/${name}`, original), { original });
}

const same = (...names: string[]) => Object.fromEntries(names.map((name) => [name, FILES[name]]));
const changed = (name: string, offset: number, bytes: number[] | string) => {
  const file = Buffer.from(FILES[name]);
  return { [name]: patched(file, offset < 0 ? file.length + offset : offset, bytes) };
};
const values = (array: ArrayLike<number> | null | undefined) =>
  array && Array.from(array, (value) => Math.round(value * 1000) / 1000 + 0);

describe('a recording', () => {
  test('is described from the archive alone', () => {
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

  test("is decimated in physical units, at each channel's own rate", async () => {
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

  test('shows single samples when zoomed in, and nothing past its end', async () => {
    const [cz] = await open('plain.edf').traces({
      start: 9.98,
      end: 10.01,
      columns: 6,
      channels: [0],
    });
    expect(values(cz.restored.max)).toEqual([99.8, NaN, 99.9, NaN, NaN, NaN]);
  });

  test('leaves its gaps empty, and places what follows at its true time', async () => {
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

  test('without a rate counts samples', () => {
    expect(open('no-rate.edf').describe().view).toMatchObject({
      timeUnit: 'samples',
      duration: 1000,
      channels: [{ rate: null }, { rate: null }],
    });
  });

  test('reports one changed sample at its place, though decimation hides it in the trace', async () => {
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
  ])('counts a changed %s as bytes, not samples', async (_part, offset) => {
    expect(await open('plain.edf', changed('plain.edf', offset, '!')).compare()).toMatchObject({
      differingBytes: 1,
      differingSamples: 0,
      firstByte: { offset },
      firstSample: null,
    });
  });

  test('notices an original that is cut short while it is open', async () => {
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

  test('tells -0 from 0, and takes the same NaN for no difference', async () => {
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

  test('of packed samples is unpacked, with its baseline', async () => {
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

  test('has the layout that was stated when it was packed', () => {
    expect(open('stated.bin').describe().view).toMatchObject({
      duration: 2,
      channels: { length: 3 },
    });
  });

  test('of many frames decodes only those in view', async () => {
    const file = open('long.eeg');
    const decode = vi.spyOn(archive.frames, 'decode');
    const [trace] = await file.traces({ start: 4000, end: 4010, columns: 1, channels: [1] });
    expect([trace.restored.min, trace.restored.max].map(values)).toEqual([[4400], [4404]]);
    expect(new Set(decode.mock.calls.map(([frame]) => frame)).size).toBe(1);
    decode.mockRestore();
  });

  test('of many pieces is drawn and compared whole, or cancelled', async () => {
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
    'refuses the request %o',
    async (fault) => {
      const request = { start: 0, end: 1, columns: 1, channels: [0], ...fault };
      await expect(open('plain.edf').traces(request)).rejects.toMatchObject({ kind: 'usage' });
    },
  );
});

describe('a volume', () => {
  test('of DICOM files is ordered by position, and each slice has its own rescale', () => {
    const series = open('c.dcm');
    expect(series.describe().view).toMatchObject({ slices: 3, firstShown: 1, unit: 'HU' });
    expect([0, 1, 2].map((index) => series.slice(index).path)).toEqual([
      'lab/b.dcm',
      'lab/c.dcm',
      'lab/a.dcm',
    ]);
    const slice = series.slice(2);
    expect(values(slice.restored)).toEqual(ramp(12, (index) => 20 + 2 * index));
    expect(slice).toMatchObject({
      width: 4,
      height: 3,
      spacing: [0.75, 0.5],
      range: [20, 42],
      edges: { left: 'R', top: 'A' },
      original: null,
      differs: null,
    });
    expect(() => series.slice(3)).toThrow('has no slice 3');
  });

  test('reports a changed voxel in another file of the series, and a missing file', async () => {
    const series = open('b.dcm', { ...same('b.dcm'), ...changed('a.dcm', -12, [16]) });
    expect(await series.compare()).toMatchObject({
      files: 3,
      missingFiles: 1,
      differingSamples: 1,
      firstByte: { path: 'lab/a.dcm' },
      firstSample: { slice: 2, x: 2, y: 1 },
    });
    expect(values(series.slice(2).difference)).toEqual(ramp(12, (index) => (index === 6 ? 20 : 0)));
    expect(values(series.slice(0).differs)).toEqual(ramp(12, () => 0));
    expect(series.slice(1).original).toBeNull();
  });

  test('still lines up with an original whose header has another length', async () => {
    const renamed = smallDicom([
      [0x0010_0010, 'PN', 'X'],
      [0x0028_1052, 'DS', '20'],
    ]);
    const series = open('a.dcm', { 'a.dcm': renamed });
    expect(values(series.slice(2).differs)).toEqual(ramp(12, () => 0));
    const { differingBytes, differingSamples } = await series.compare();
    expect([differingBytes > 0, differingSamples]).toEqual([true, 0]);
  });

  test('hides overlay bits, yet notices a change in them', () => {
    const slice = open('overlay.dcm', changed('overlay.dcm', -1, [0])).slice(0);
    expect(values(slice.restored)?.slice(0, 2)).toEqual([-1002, -998]);
    expect(slice.original).toEqual(slice.restored);
    expect(slice.differs?.indexOf(1)).toBe(11);
  });

  test('stored right to left and back to front is turned, and so is the place of a change', async () => {
    const file = open('ras.nii', changed('ras.nii', 352 + 2 * 13, [0]));
    const slice = file.slice(1);
    expect(values(slice.restored)).toEqual(ramp(12, (index) => 10 * (23 - index) - 5));
    expect(slice.differs?.indexOf(1)).toBe(10);
    expect((await file.compare()).firstSample).toEqual({ kind: 'volume', slice: 1, x: 2, y: 2 });
  });

  test('whose rows run towards the head is stood upright', () => {
    const slice = open('sagittal.nii').slice(0);
    expect(slice).toMatchObject({
      width: 3,
      height: 4,
      spacing: [3, 2],
      edges: { left: 'A', top: 'S' },
    });
    expect(values(slice.restored)).toEqual([3, 7, 11, 2, 6, 10, 1, 5, 9, 0, 4, 8]);
  });

  test('that states no orientation has no labels', () => {
    expect(open('scan.nii.gz').slice(0).edges).toBeNull();
  });

  test('in colour comes as red, green and blue', () => {
    expect(open('planar.dcm').slice(0)).toMatchObject({
      colour: 'rgb',
      restored: Float32Array.of(1, 3, 5, 2, 4, 6),
    });
    expect(Array.from(open('ybr.dcm').slice(0).restored, (value) => Math.round(value) + 0)).toEqual(
      [50, 50, 50, 254, 0, 0],
    );
  });

  test('too wide to show is thinned, and marks a change in a column that is left out', () => {
    const slice = open('wide.tif', changed('wide.tif', 16 + 2 * 7, [0])).slice(0);
    expect(slice).toMatchObject({ step: 3, width: 1367, height: 1 });
    expect(values(slice.restored)?.slice(0, 3)).toEqual([0, 3, 6]);
    expect(slice.differs?.indexOf(1)).toBe(2);
  });
});

describe('a genome', () => {
  test('reports a changed base at its place, and a changed header as bytes', async () => {
    const file = open('strain.fa', { 'strain.fa': '>one\nACGTAC\nGT\n>two y\nTTGACC\nACGT\n' });
    expect(file.describe().view).toMatchObject({
      kind: 'genome',
      records: [{ length: 8 }, { name: 'two', length: 10 }],
    });
    expect(file.bases({ record: 1, start: 5, end: 9 })).toEqual({
      restored: 'CAGG',
      original: 'CACG',
    });
    expect(await file.compare()).toMatchObject({
      differingBytes: 2,
      differingSamples: 1,
      firstSample: { kind: 'genome', record: 1, position: 7 },
    });
  });
});

describe('a gzip file', () => {
  test('is shown and compared by its content', async () => {
    const file = open('scan.nii.gz', { 'scan.nii.gz': gzipSync(patched(SCAN, 352 + 2 * 5, [0])) });
    expect(file.describe()).toMatchObject({
      format: 'NIfTI-1',
      unzipped: true,
      bytes: SCAN.length,
      originalBytes: SCAN.length,
    });
    expect(await file.compare()).toMatchObject({ differingBytes: 1, firstSample: { x: 5, y: 99 } });
  });
});

describe('any file', () => {
  test('shows the bytes of each side, and counts those that only one has', async () => {
    const file = open('notes.txt', { 'notes.txt': 'some noted\nmore' });
    expect(file.describe()).toMatchObject({ view: null, bytes: 11, originalBytes: 15 });
    const { restored, original } = file.bytes(5, 100);
    expect([restored, original!].map((bytes) => Buffer.from(bytes).toString())).toEqual([
      'notes\n',
      'noted\nmore',
    ]);
    expect(await file.compare()).toMatchObject({ differingBytes: 5, firstByte: { offset: 9 } });
    expect(readFileSync(file.original, 'utf8')).toBe('some noted\nmore');
  });

  test('whose original is gone, or is a folder, is compared with nothing', async () => {
    for (const original of [null, join(root, 'nowhere'), root]) {
      const file = inspect(archive, 'lab/notes.txt', original);
      expect(file.bytes(0, 4).original).toBeNull();
      expect(await file.compare()).toMatchObject({ files: 1, missingFiles: 1, differingBytes: 0 });
    }
  });

  test('gives no bytes of a file outside its series', () => {
    expect(() => open('a.dcm').bytes(0, 4, 'lab/notes.txt')).toThrow('not of the series');
  });
});
