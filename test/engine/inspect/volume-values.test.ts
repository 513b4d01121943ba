import { expect, test } from 'vitest';
import type { Viewer } from '../../../src/engine/inspect/viewer.js';
import { dicomElements, type DicomElement } from '../../../src/engine/samples/dicom-file.js';
import {
  bytesOf,
  joined,
  niftiHeader,
  nrrdHeader,
  patched,
  ramp,
  smallDicom,
  tiffFile,
  tiffPage,
  VOXELS,
} from '../../support/format-files.js';
import { packedLab, values } from './packed-lab.js';

const sequence = (tag: number, ...items: DicomElement[][]): DicomElement => [
  tag,
  'SQ',
  joined(
    ...items.map((item) =>
      dicomElements([[0xfffe_e000, 'OB', dicomElements(item, 'explicit')]], 'implicit'),
    ),
  ),
];
const frame = (slope: number, z: number, cosines = '1\\0\\0\\0\\1\\0') => [
  sequence(0x0020_9113, [[0x0020_0032, 'DS', `0\\0\\${z}`]]),
  sequence(0x0020_9116, [[0x0020_0037, 'DS', cosines]]),
  sequence(0x0028_9145, [[0x0028_1053, 'DS', `${slope}`]]),
];
const enhanced = (...frames: DicomElement[][]) =>
  smallDicom([
    [0x0028_0008, 'IS', `${frames.length}`],
    sequence(0x5200_9230, ...frames),
    [0x7fe0_0010, 'OW', bytesOf(Uint16Array.from(ramp(12 * frames.length)))],
  ]);
const sliceAt = (z: number, intercept: number) =>
  smallDicom([
    [0x0020_0032, 'DS', `0\\0\\${z}`],
    [0x0028_1052, 'DS', `${intercept}`],
  ]);

const RAS = [2, 0, 0, 10, 0, 3, 0, 20, 0, 0, 4, 30];
const FOUR_D = joined(
  niftiHeader({ sizes: [4, 3, 2, 2], matrix: RAS }),
  bytesOf(Int16Array.from(ramp(48))),
);
/** Its qform has the higher code, and runs the other way. */
const CONFLICTING = joined(niftiHeader({ matrix: RAS }), VOXELS);
CONFLICTING.writeInt16LE(2, 252);
CONFLICTING.writeFloatLE(1, 260);
const LARGE = { 256: [2560], 257: [2200], 258: [8] };
const listed = (sizes: string, directions: string, kinds: string) =>
  joined(
    nrrdHeader({ sizes, space: 'LPS', 'space directions': directions, kinds }),
    bytesOf(Int16Array.from(ramp(160))),
  );
const [X, Y, Z] = ['(1,0,0)', '(0,1,0)', '(0,0,1)'];

/** Twelve pages of one pixel each, which holds the page's number. */
function omeTiff(order: string, times = 2) {
  const xml =
    `<OME xmlns="ome"><Instrument ID="${'long'.repeat(500)}"/><Image>` +
    `<Pixels DimensionOrder="${order}" SizeC="2" SizeZ="3" SizeT="${times}" ` +
    'PhysicalSizeX="500" PhysicalSizeY="2" PhysicalSizeYUnit="mm"></Pixels></Image></OME>';
  const pages = ramp(12).map((page) => tiffPage(16 + 2 * page, { 256: [1], 257: [1] }));
  pages[0][270] = [...Buffer.from(xml)];
  return tiffFile(bytesOf(Uint16Array.from(ramp(12))), pages);
}

const { open, same, changed } = packedLab({
  'frames.dcm': enhanced(frame(1, 0), frame(10, 1, '-1\\0\\0\\0\\1\\0')),
  'phases.dcm': enhanced(frame(1, 0), frame(1, 0), frame(1, 3), frame(1, 3)),
  'uneven.dcm': enhanced(frame(1, 0), frame(1, 1), frame(1, 5)),
  ...Object.fromEntries(
    [0, 1, 2, 3].map((index) => [`dwi${8 + index}.dcm`, sliceAt(5 * (index % 2), 100 * index)]),
  ),
  'half.tif': tiffFile(bytesOf(Uint16Array.of(0x3e00, 0xc000, 0x7bff, 0x7e00)), [
    tiffPage(16, { 257: [1], 339: [3] }),
  ]),
  'palette.tif': tiffFile(Uint8Array.of(1, 2), [
    {
      ...tiffPage(16),
      256: [2],
      257: [1],
      258: [8],
      262: [3],
      320: ramp(768, (at) => (257 * ((at % 256) * 10 + (at >> 8))) % 65_535),
    },
  ]),
  'turns.tif': tiffFile(
    bytesOf(Uint16Array.from(ramp(32, (at) => at % 4))),
    ramp(8).map((page) => tiffPage(16 + 8 * page, { 256: [2], 257: [2], 274: [page + 1] })),
  ),
  'pairs.tif': tiffFile(VOXELS, [tiffPage(16, { 277: [2] })]),
  'alpha.tif': tiffFile(VOXELS, [tiffPage(16, { 256: [2], 262: [2], 277: [4] })]),
  'czt.ome.tif': omeTiff('XYCZT'),
  'zct.ome.tif': omeTiff('XYZCT'),
  'part.ome.tif': omeTiff('XYCZT', 4),
  'large.tif': tiffFile(new Uint8Array(2560 * 2200).fill(3), [tiffPage(16, LARGE)]),
  'int32.nii': joined(
    niftiHeader({ type: 8, sizes: [2, 2] }),
    bytesOf(new Int32Array(4).fill(123_456_789)),
  ),
  'four.nii': FOUR_D,
  'conflicting.nii': CONFLICTING,
  'first.nrrd': listed('20 2 2 2', `none ${X} ${Y} ${Z}`, 'list domain domain domain'),
  'three.nrrd': listed('3 2 2 2', `none ${X} ${Y} ${Z}`, 'list domain domain domain'),
  'third.nrrd': listed('2 2 20 2', `${X} ${Y} none ${Z}`, 'domain domain list domain'),
});
const at = (slice: number, x: number, y: number) => ({ kind: 'volume', slice, x, y }) as const;
const cut = (file: Viewer, plane: number, index: number, volume = 0) =>
  file.section({ plane, index, volume });

test('each frame of an enhanced DICOM file has its own rescale and orientation', () => {
  const file = open('frames.dcm');
  expect([0, 1].map((index) => values(file.slice(index).restored)?.slice(0, 4))).toEqual([
    [0, 1, 2, 3],
    [150, 140, 130, 120],
  ]);
  expect(file.overview().view).toMatchObject({
    planes: { length: 1 },
    planesNote: expect.stringContaining('differ in size or direction'),
  });
});

test('frames or files that come back to one position are volumes', () => {
  const [frames, files] = [open('phases.dcm'), open('dwi9.dcm')];
  for (const file of [frames, files])
    expect(file.overview().view).toMatchObject({ slices: 4, size: { slice: 2 } });
  expect(ramp(4).map((index) => frames.slice(index).restored[0])).toEqual([0, 24, 12, 36]);
  expect(ramp(4).map((index) => files.slice(index).restored[0])).toEqual([0, 100, 200, 300]);
  expect(files.byteOf(at(3, 1, 0))).toEqual({
    path: 'lab/dwi11.dcm',
    offset: sliceAt(5, 300).length - 22,
  });
});

test('planes across unevenly spaced slices claim no scale', async () => {
  expect(await cut(open('uneven.dcm'), 1, 0)).toMatchObject({ isToScale: false });
  expect(await cut(open('phases.dcm'), 1, 0)).toMatchObject({
    isToScale: true,
    spacing: [0.75, 3],
  });
});

test('TIFF has half-precision floats, palettes and eight orientations', () => {
  expect(values(open('half.tif').slice(0).restored)).toEqual([1.5, -2, 65_504, NaN]);
  expect(values(open('palette.tif').slice(0).restored)).toEqual([10, 11, 12, 20, 21, 22]);
  const turns = open('turns.tif');
  expect(ramp(8).map((page) => turns.slice(page).restored.join(''))).toEqual([
    '0123',
    '1032',
    '3210',
    '2301',
    '0213',
    '2031',
    '3120',
    '1302',
  ]);
});

test.each([
  ['pairs.tif', [0, 1], [0, 9]],
  ['alpha.tif', [0, 1, 2, 3], [0, 1, 2, 9]],
])('a sample of %s that is not drawn is read out all the same', (name, restored, original) => {
  const file = open(name, changed(name, 16 + 2 * (restored.length - 1), [9]));
  expect(file.voxel(at(0, 0, 0))).toMatchObject({ restored, original });
});

test('the channels and times of an OME-TIFF are volumes, if it holds them all', () => {
  const firstVolume = (name: string) => ramp(3).map((index) => open(name).slice(index).restored[0]);
  expect(firstVolume('czt.ome.tif')).toEqual([0, 2, 4]);
  expect(firstVolume('zct.ome.tif')).toEqual([0, 1, 2]);
  expect(open('czt.ome.tif').overview().view).toMatchObject({ slices: 12, size: { slice: 3 } });
  expect(open('czt.ome.tif').slice(0).spacing).toEqual([0.5, 2]);
  expect(open('part.ome.tif').overview().view).toMatchObject({ size: { slice: 12 } });
});

test('a pixel that thinning leaves out is marked, read, and shown when zoomed in', async () => {
  const file = open('large.tif', changed('large.tif', 16 + 1001 * 2560 + 1501, [203]));
  expect((await file.compare()).firstSample).toEqual(at(0, 1501, 1001));
  const whole = await cut(file, 0, 0);
  const shownAt = 500 * 1280 + 750;
  expect([whole.step, whole.differs?.indexOf(1), whole.difference?.[shownAt]]).toEqual([
    2,
    shownAt,
    200,
  ]);
  expect(file.voxel(at(0, 1501, 1001))).toMatchObject({ restored: [3], original: [203] });
  const area = { x: 1500, y: 1001, width: 3, height: 1 };
  expect(values((await file.section({ plane: 0, index: 0, volume: 0, area })).original)).toEqual([
    3, 203, 3,
  ]);
});

test('a 32-bit voxel keeps its last digit, and so does its difference', () => {
  const file = open('int32.nii', changed('int32.nii', 352 + 8, [0x16]));
  expect(file.voxel(at(0, 0, 0))).toMatchObject({
    restored: [123_456_789],
    original: [123_456_790],
  });
  expect(values(file.slice(0).difference)).toEqual([1, 0, 0, 0]);
});

test('a valid sform wins over a qform', () => {
  expect(values(open('conflicting.nii').slice(0).restored)).toEqual(ramp(12).reverse());
});

test('a changed slope is named and marked, though no stored voxel differs', async () => {
  const file = open('four.nii', {
    'four.nii': patched(FOUR_D, 112, [...bytesOf(Float32Array.of(2, 0))]),
  });
  expect(await file.compare()).toMatchObject({
    differingSamples: 0,
    changes: [
      'The scale of the values is 2 × stored in the original, and 1 × stored in the archive.',
    ],
  });
  expect(values(file.slice(0).differs)).toEqual(ramp(12, (index) => Number(index < 11)));
});

test('a 4D file is cut in three planes, each the right way up and in millimetres', async () => {
  const file = open('four.nii', changed('four.nii', 352 + 2 * 41, [0]));
  expect(file.overview().view).toMatchObject({
    slices: 4,
    size: { x: 4, y: 3, slice: 2 },
    planes: [{ name: 'Axial' }, { name: 'Coronal' }, { name: 'Sagittal' }],
  });
  const [coronal, sagittal] = [await cut(file, 1, 1, 1), await cut(file, 2, 2, 1)];
  expect(coronal).toMatchObject({ spacing: [2, 4], edges: { left: 'R', top: 'S' } });
  expect([coronal.restored, coronal.differs].map(values)).toEqual([
    [43, 42, 41, 40, 31, 30, 29, 28],
    [0, 0, 1, 0, 0, 0, 0, 0],
  ]);
  expect(sagittal).toMatchObject({ spacing: [3, 4], edges: { left: 'A', top: 'S' } });
  expect(values(sagittal.original)).toEqual([45, 0, 37, 33, 29, 25]);
  expect((await file.compare()).firstSample).toEqual(at(3, 2, 1));
  expect(file.voxel(at(3, 2, 1))).toMatchObject({ restored: [41], position: [-12, -23, 34] });
});

test.each([
  ['first.nrrd', 20, [81, 101, 121, 141]],
  ['three.nrrd', 3, [13, 16, 19, 22]],
  ['third.nrrd', 20, [84, 85, 86, 87]],
])('the list axis of %s counts volumes', (name, volumes, secondSliceOfSecond) => {
  const file = open(name, same(name));
  expect(file.overview().view).toMatchObject({
    slices: 2 * volumes,
    size: { x: 2, y: 2, slice: 2 },
  });
  expect(values(file.slice(3).restored)).toEqual(secondSliceOfSecond);
});

test('a slice says why it has no original', async () => {
  const short = open('four.nii', { 'four.nii': FOUR_D.subarray(0, -24) });
  expect((await cut(short, 0, 1, 1)).originalProblem).toBe('The original ends before this slice.');
  const other = open('four.nii', { 'four.nii': joined(niftiHeader({ sizes: [6, 4] }), VOXELS) });
  expect((await cut(other, 0, 0)).originalProblem).toContain('6 × 4, 16-bit in the original');
});
