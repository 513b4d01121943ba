import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { recognise } from '../../src/engine/formats/recognise.js';
import { dicomElements, type DicomElement } from '../../src/engine/samples/dicom-file.js';
import {
  ctElements,
  folderOf,
  joined,
  metaImageHeader,
  niftiHeader,
  nrrdHeader,
  patched,
  smallDicom,
  tiffFile,
  tiffPage,
  VOXELS,
} from '../support/format-files.js';
import { look } from './look.js';

const SLICE = { columns: 4, rows: 3, components: 1 };
const near = (...values: number[]) => values.map((value) => expect.closeTo(value));
const RAS = [near(-1, 0, 0), near(0, -1, 0)];

/** Expects one region that ends the file. */
function expectLastBytes(file: Buffer, length: number, shape: object = SLICE) {
  expect(look({ file }).regions).toMatchObject([{ offset: file.length - length, length, shape }]);
}

describe('DICOM', () => {
  const pixels = (length: number): DicomElement => [0x7fe0_0010, 'OW', Buffer.alloc(length)];
  const sequence = (tag: number, ...elements: DicomElement[]): DicomElement => [
    tag,
    'SQ',
    dicomElements([[0xfffe_e000, 'OB', dicomElements(elements, 'explicit')]], 'implicit'),
  ];

  describe.each(['implicit', 'explicit', 'bigEndian'] as const)('%s', (syntax) => {
    const shape = {
      ...SLICE,
      sample: { encoding: 'unsigned', bits: 16, bigEndian: syntax === 'bigEndian' },
    };

    test('is read with its preamble, with its meta group alone, or with neither', () => {
      const file = smallDicom([], syntax);
      for (const form of [
        file,
        file.subarray(128),
        file.subarray(132),
        dicomElements(ctElements(), syntax),
      ]) {
        expectLastBytes(form, 24, shape);
      }
    });

    test('may start with a group length', () => {
      expectLastBytes(dicomElements(ctElements([0x0008_0000, 'UL', 34]), syntax), 24, shape);
    });
  });

  test('yields the facts of a CT slice', () => {
    expect(look({ file: smallDicom() }).facts).toMatchObject({
      scale: { slope: 2, intercept: -1000, unit: 'HU' },
      spacing: [0.75, 0.5],
      directions: [
        [1, 0, 0],
        [0, 1, 0],
      ],
    });
  });

  test('codes whole words when fewer bits are stored', () => {
    expect(
      look({
        file: smallDicom([
          [0x0028_0101, 'US', 12],
          [0x0028_0102, 'US', 13],
        ]),
      }),
    ).toMatchObject({
      regions: [{ shape: { sample: { bits: 16 } } }],
      facts: { valueBits: { count: 12, shift: 2 } },
    });
  });

  test('leaves out pixel data beyond rows and columns, and models what there is of too little', () => {
    expect(look({ file: smallDicom([pixels(60)]) }).regions).toMatchObject([{ length: 24 }]);
    expect(look({ file: smallDicom().subarray(0, -3) })).toMatchObject({
      summary: '4 × 3, 16-bit, cut short',
      regions: [{ length: 16, shape: { rows: 2 } }],
    });
  });

  test('models subsampled colour, and offers no picture of it', () => {
    const file = smallDicom([
      [0x0028_0002, 'US', 3],
      [0x0028_0004, 'CS', 'YBR_FULL_422'],
      pixels(48),
    ]);
    expectLastBytes(file, 48, { components: 2 });
    expect(look({ file }).facts).toBeUndefined();
  });

  test('has frames, colour and floats', () => {
    expectLastBytes(smallDicom([[0x0028_0008, 'IS', '5'], pixels(120)]), 120);
    expectLastBytes(smallDicom([[0x0028_0002, 'US', 3], pixels(72)]), 72, { components: 3 });
    expectLastBytes(smallDicom([[0x0028_0002, 'US', 3], [0x0028_0006, 'US', 1], pixels(72)]), 72);
    const floats = ctElements(
      [0x0028_0100, 'US', 32],
      [0x7fe0_0008, 'OF', Buffer.alloc(48)],
    ).filter(([tag]) => tag !== 0x7fe0_0010);
    expectLastBytes(dicomElements(floats, 'explicit'), 48, { sample: { encoding: 'float' } });
  });

  test('looks past a long header and an icon, and into functional groups', () => {
    const file = smallDicom([
      [0x0029_1010, 'OB', Buffer.alloc(100_000)],
      sequence(0x0088_0200, [0x0028_0010, 'US', 1], pixels(2)),
      sequence(0x5200_9229, sequence(0x0028_9145, [0x0028_1053, 'DS', '7'])),
    ]);
    expectLastBytes(file, 24);
    expect(look({ file }).facts).toMatchObject({ scale: { slope: 7 } });
  });

  test('steps over nested sequences of undefined length, an implicit one in UN too', () => {
    const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');
    const [item, itemEnd, sequenceEnd] = [
      'feff00e0 ffffffff',
      'feff0de0 00000000',
      'feffdde0 00000000',
    ];
    const unknown = `29001010 554e0000 ffffffff ${item} 28001000 02000000 0900 ${itemEnd} ${sequenceEnd}`;
    const outer = hex(`40007502 53510000 ffffffff ${item} ${unknown} ${itemEnd} ${sequenceEnd}`);
    const file = smallDicom();
    expectLastBytes(joined(file.subarray(0, -36), outer, file.subarray(-36)), 24);
    expect(look({ file: joined(file.subarray(0, -36), outer.subarray(0, -8)) }).reason).toContain(
      'past the end',
    );
  });

  test('reads little of a large file', () => {
    let bytesRead = 0;
    const file = smallDicom([[0x0028_0008, 'IS', '50000'], pixels(1_200_000)]);
    recognise(folderOf({ file }, (_name, length) => (bytesRead += length))('file'));
    expect(bytesRead).toBeLessThanOrEqual(8192);
  });

  test('survives lengths that claim 4 GiB', () => {
    const file = smallDicom([], 'implicit');
    const huge = [0xf0, 0xff, 0xff, 0xff];
    expectLastBytes(patched(file, file.length - 28, huge), 24);
    expect(look({ file: patched(file, file.indexOf('Secret') - 4, huge) })).toMatchObject({
      format: 'DICOM',
      regions: [],
      reason: 'An element runs past the end of the file.',
    });
  });

  test('keeps compressed pixels, and files without pixels, as they are', () => {
    const file = smallDicom();
    expect(look({ file: patched(file, file.length - 28, [255, 255, 255, 255]) })).toMatchObject({
      regions: [],
      reason: 'Its pixels are already compressed.',
    });
    expect(look({ file: file.subarray(0, -36) })).toMatchObject({
      kind: 'other',
      reason: 'It holds no pixel data.',
    });
  });

  test('places a slice along its own normal, or else by its number', () => {
    const seriesOf = (...elements: DicomElement[]) => look({ file: smallDicom(elements) }).series!;
    const sagittal = seriesOf(
      [0x0020_0037, 'DS', '0\\1\\0\\0\\0\\-1'],
      [0x0020_0032, 'DS', '12\\3\\4'],
    );
    expect(sagittal).toEqual({ key: seriesOf().key, position: -12 });
    expect(seriesOf([0x0020_0032, 'DS', ''], [0x0020_0013, 'IS', '9']).position).toBe(9);
    expect(seriesOf([0x0020_000e, 'UI', '2.25.8']).key).not.toBe(sagittal.key);
  });
});

describe('NIfTI and Analyze', () => {
  const matrix = [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0];

  test.each([
    [1, false],
    [1, true],
    [2, false],
    [2, true],
  ] as const)('version %i, big-endian %s', (version, bigEndian) => {
    const file = joined(niftiHeader({ version, bigEndian, slope: 0.5, matrix }), VOXELS);
    expectLastBytes(file, 48, { ...SLICE, sample: { encoding: 'signed', bits: 16, bigEndian } });
    expect(look({ file })).toMatchObject({
      format: `NIfTI-${version}`,
      summary: '4 × 3 × 2, 16-bit',
      facts: { scale: { slope: 0.5, intercept: -5 }, spacing: [2, 3], directions: RAS },
    });
  });

  test.each([{ slope: 0 }, { slope: 2, type: 128 }])('is not scaled with %o', (fields) => {
    expect(look({ file: joined(niftiHeader(fields), VOXELS) }).facts).toMatchObject({
      scale: { slope: 1, intercept: 0 },
    });
  });

  test('turns by the quaternion where there is no matrix', () => {
    const header = niftiHeader();
    header.writeInt16LE(1, 252);
    header.writeFloatLE(1, 264);
    expect(look({ file: joined(header, VOXELS) }).facts).toMatchObject({
      directions: [near(1, 0, 0), near(0, 1, 0)],
    });
  });

  test('has time points, colour, and axes of one voxel', () => {
    expect(look({ file: joined(niftiHeader({ sizes: [2, 2, 3, 2] }), VOXELS) }).summary).toBe(
      '2 × 2 × 3 × 2, 16-bit',
    );
    expectLastBytes(joined(niftiHeader({ type: 128, sizes: [4, 4] }), VOXELS), 48, {
      components: 3,
    });
    expectLastBytes(joined(niftiHeader({ sizes: [1, 1, 6, 4] }), VOXELS), 48, {
      columns: 6,
      rows: 4,
    });
  });

  test.each([
    ['', 'Analyze'],
    ['ni1', 'NIfTI-1'],
  ])('in two files, with magic "%s"', (magic, format) => {
    expect(
      look({ 'a.IMG': VOXELS, 'a.hdr': niftiHeader({ magic }).subarray(0, 348) }),
    ).toMatchObject({ format, regions: [{ offset: 0, length: 48, shape: SLICE }] });
  });

  test('gives a reason for sizes that cannot be', () => {
    expect(look({ file: joined(niftiHeader({ sizes: [-4, 3] }), VOXELS) }).reason).toBe(
      'Its column count is missing or out of range.',
    );
  });
});

describe('NRRD', () => {
  test('is read with LF or CRLF, and knows its space', () => {
    for (const header of [nrrdHeader(), nrrdHeader().replaceAll('\n', '\r\n')]) {
      const file = joined(header, VOXELS);
      expectLastBytes(file, 48, { ...SLICE, sample: { encoding: 'signed', bits: 16 } });
      expect(look({ file }).facts).toMatchObject({ spacing: [2, 3], directions: RAS });
    }
  });

  test('has components, other types and a long header', () => {
    const colour = {
      type: 'unsigned char',
      sizes: '3 4 4',
      'space directions': 'none (1,0,0) (0,1,0)',
    };
    expectLastBytes(joined(nrrdHeader(colour), VOXELS), 48, { components: 3, columns: 4, rows: 4 });
    expectLastBytes(
      joined(nrrdHeader({ type: 'uint16_t', endian: 'big', content: 'x'.repeat(20_000) }), VOXELS),
      48,
      { sample: { encoding: 'unsigned', bigEndian: true } },
    );
  });

  test.each([{ 'line skip': '1', byteskip: '2' }, { 'byte skip': '-1' }])(
    'finds detached data after %o',
    (skips) => {
      const files = {
        'b.dat': joined('abc\nde', VOXELS),
        'a.nhdr': nrrdHeader({ ...skips, 'data file': './b.dat' }),
      };
      expect(look(files)).toMatchObject({ format: 'NRRD', regions: [{ offset: 6, length: 48 }] });
    },
  );

  test('models the content of detached gzip data, and not the gzip file itself', () => {
    const header = { 'a.nhdr': nrrdHeader({ encoding: 'gzip', 'data file': 'b.raw.gz' }) };
    expect(look({ 'b.raw': VOXELS, ...header }).regions).toMatchObject([{ length: 48 }]);
    expect(look({ 'b.raw.gz': gzipSync(VOXELS), ...header }).format).toBe('gzip');
  });

  test.each([
    ['gzip', 'Its pixels are already compressed.'],
    ['ASCII', 'Its pixels are written as text.'],
  ])('keeps the encoding %s as it is', (encoding, reason) => {
    expect(look({ file: joined(nrrdHeader({ encoding }), VOXELS) })).toMatchObject({
      regions: [],
      reason,
    });
  });
});

describe('MetaImage', () => {
  test('is read with LF or CRLF', () => {
    for (const header of [metaImageHeader(), metaImageHeader().replaceAll('\n', '\r\n')]) {
      const file = joined(header, VOXELS);
      expectLastBytes(file, 48);
      expect(look({ file }).facts).toMatchObject({ spacing: [2, 3], directions: RAS });
    }
  });

  test('has components and either byte order', () => {
    const header = metaImageHeader({
      DimSize: '4 3 1',
      ElementNumberOfChannels: '2',
      ElementByteOrderMSB: 'True',
    });
    expectLastBytes(joined(header, VOXELS), 48, { components: 2, sample: { bigEndian: true } });
  });

  test.each(['3', '-1'])('finds detached data after a header size of %s', (HeaderSize) => {
    const files = {
      'my scan.raw': joined('abc', VOXELS),
      'a.mhd': metaImageHeader({ HeaderSize, ElementDataFile: 'my scan.raw' }),
    };
    expect(look(files)).toMatchObject({
      format: 'MetaImage',
      regions: [{ offset: 3, length: 48 }],
    });
  });

  test('keeps compressed pixels as they are', () => {
    expect(look({ file: joined(metaImageHeader({ CompressedData: 'True' }), VOXELS) }).reason).toBe(
      'Its pixels are already compressed.',
    );
  });
});

describe('TIFF', () => {
  const extents = (file: Buffer) =>
    look({ file }).regions.map(({ offset, length }) => [offset, length]);

  test.each([{}, { bigEndian: true }, { big: true }, { big: true, bigEndian: true }])(
    'has pages: %o',
    (form) => {
      const shape = { ...SLICE, sample: { bits: 16, bigEndian: form.bigEndian ?? false } };
      expect(look({ file: tiffFile(VOXELS, [tiffPage(16), tiffPage(40)], form) })).toMatchObject({
        summary: '4 × 3 × 2, 16-bit',
        regions: [
          { offset: 16, length: 24, shape },
          { offset: 40, length: 24, shape },
        ],
      });
    },
  );

  test('joins strips that touch, and models scattered strips and tiles one by one', () => {
    expect(extents(tiffFile(VOXELS, [tiffPage(0, { 273: [16, 32], 278: [2] })]))).toEqual([
      [16, 24],
    ]);
    const scattered = tiffFile(VOXELS, [tiffPage(0, { 273: [40, 16], 278: [2] })]);
    expect(extents(scattered)).toEqual([
      [16, 8],
      [40, 16],
    ]);
    expect(look({ scattered }).facts).toBeUndefined();
    expect(extents(tiffFile(VOXELS, [tiffPage(0, { 322: [2], 323: [4], 324: [16, 32] })]))).toEqual(
      [
        [16, 16],
        [32, 16],
      ],
    );
  });

  test('finds the stack that ImageJ keeps behind one directory', () => {
    const description = [...Buffer.from('ImageJ=1.54\nimages=2\n')];
    expect(extents(tiffFile(VOXELS, [tiffPage(16, { 270: description })]))).toEqual([[16, 48]]);
  });

  test('reads past a description of any length', () => {
    const file = tiffFile(VOXELS, [tiffPage(16, { 270: new Array(1024).fill(60) })]);
    const entry = file.indexOf(Buffer.of(14, 1, 4, 0));
    file.writeUInt32LE(3_000_000, entry + 4);
    expect(extents(Buffer.concat([file], 13_000_000))).toEqual([[16, 24]]);
  });

  test('takes no thumbnail for a slice, compressed or not', () => {
    const thumbnail = (compression: number) => tiffPage(8, { 254: [1], 259: [compression] });
    const file = tiffFile(VOXELS, [thumbnail(7), tiffPage(16), thumbnail(1), tiffPage(40)]);
    expect(look({ file }).summary).toBe('4 × 3 × 2, 16-bit');
  });

  test('ends a chain of directories that loops, and drops pages that overlap', () => {
    const file = tiffFile(VOXELS, [tiffPage(16), tiffPage(20)]);
    expect(extents(patched(file, file.length - 4, [...file.subarray(4, 8)]))).toEqual([[16, 24]]);
  });

  test('keeps compressed pixels as they are', () => {
    expect(look({ file: tiffFile(VOXELS, [tiffPage(16, { 259: [5] })]) }).reason).toBe(
      'Its pixels are already compressed.',
    );
  });

  test('takes numbered files for a series', () => {
    const file = tiffFile(VOXELS, [tiffPage(16)]);
    const probe = folderOf({ 'c1_z9.tif': file, 'c1_z10.tif': file, 'c2_z9.tif': file });
    const [nine, ten, lone] = ['c1_z9.tif', 'c1_z10.tif', 'c2_z9.tif'].map(
      (name) => recognise(probe(name)).series,
    );
    expect([nine, lone]).toEqual([{ key: ten?.key, position: 9 }, undefined]);
  });
});
