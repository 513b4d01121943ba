import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import {
  bytesOf,
  joined,
  niftiHeader,
  patched,
  ramp,
  smallDicom,
  tiffFile,
  tiffPage,
  VOXELS,
} from '../../support/format-files.js';
import { packedLab, values } from './packed-lab.js';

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

const { open, same, changed } = packedLab({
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
  'scan.nii.gz': gzipSync(SCAN),
});

test('a volume of DICOM files is ordered by position, and each slice has its own rescale', () => {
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

test('a volume reports a changed voxel in another file of the series, and a missing file', async () => {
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

test('a volume still lines up with an original whose header has another length', async () => {
  const renamed = smallDicom([
    [0x0010_0010, 'PN', 'X'],
    [0x0028_1052, 'DS', '20'],
  ]);
  const series = open('a.dcm', { 'a.dcm': renamed });
  expect(values(series.slice(2).differs)).toEqual(ramp(12, () => 0));
  const { differingBytes, differingSamples } = await series.compare();
  expect([differingBytes > 0, differingSamples]).toEqual([true, 0]);
});

test('a volume hides overlay bits, yet notices a change in them', () => {
  const slice = open('overlay.dcm', changed('overlay.dcm', -1, [0])).slice(0);
  expect(values(slice.restored)?.slice(0, 2)).toEqual([-1002, -998]);
  expect(slice.original).toEqual(slice.restored);
  expect(slice.differs?.indexOf(1)).toBe(11);
});

test('a volume stored right to left and back to front is turned, and so is the place of a change', async () => {
  const file = open('ras.nii', changed('ras.nii', 352 + 2 * 13, [0]));
  const slice = file.slice(1);
  expect(values(slice.restored)).toEqual(ramp(12, (index) => 10 * (23 - index) - 5));
  expect(slice.differs?.indexOf(1)).toBe(10);
  expect((await file.compare()).firstSample).toEqual({ kind: 'volume', slice: 1, x: 2, y: 2 });
});

test('a volume whose rows run towards the head is stood upright', () => {
  const slice = open('sagittal.nii').slice(0);
  expect(slice).toMatchObject({
    width: 3,
    height: 4,
    spacing: [3, 2],
    edges: { left: 'A', top: 'S' },
  });
  expect(values(slice.restored)).toEqual([3, 7, 11, 2, 6, 10, 1, 5, 9, 0, 4, 8]);
});

test('a volume that states no orientation has no labels', () => {
  expect(open('scan.nii.gz').slice(0).edges).toBeNull();
});

test('a volume in colour comes as red, green and blue', () => {
  expect(open('planar.dcm').slice(0)).toMatchObject({
    colour: 'rgb',
    restored: Float32Array.of(1, 3, 5, 2, 4, 6),
  });
  expect(Array.from(open('ybr.dcm').slice(0).restored, (value) => Math.round(value) + 0)).toEqual([
    50, 50, 50, 254, 0, 0,
  ]);
});

test('a volume too wide to show is thinned, and shows a changed pixel in place of its neighbour', () => {
  const slice = open('wide.tif', changed('wide.tif', 16 + 2 * 7, [0])).slice(0);
  expect(slice).toMatchObject({ step: 3, width: 1367, height: 1 });
  expect(values(slice.restored)?.slice(0, 4)).toEqual([0, 3, 7, 9]);
  expect(values(slice.difference)?.slice(0, 4)).toEqual([0, 0, -7, 0]);
  expect(slice.differs?.indexOf(1)).toBe(2);
});

test('a gzipped volume is shown and compared by its content', async () => {
  const file = open('scan.nii.gz', { 'scan.nii.gz': gzipSync(patched(SCAN, 352 + 2 * 5, [0])) });
  expect(file.describe()).toMatchObject({
    format: 'NIfTI-1',
    unzipped: true,
    bytes: SCAN.length,
    originalBytes: SCAN.length,
  });
  expect(await file.compare()).toMatchObject({ differingBytes: 1, firstSample: { x: 5, y: 99 } });
});
