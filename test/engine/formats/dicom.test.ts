import { describe, expect, test } from 'vitest';
import { recognise } from '../../../src/engine/formats/recognise.js';
import { dicomElements, type DicomElement } from '../../../src/engine/samples/dicom-file.js';
import { ctElements, folderOf, joined, patched, smallDicom } from '../../support/format-files.js';
import { look } from './look.js';
import { SLICE, expectLastBytes } from './slice.js';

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

  test('scales a dose grid to grays', () => {
    const file = smallDicom([
      [0x3004_0002, 'CS', 'GY'],
      [0x3004_000e, 'DS', '0.001'],
    ]);
    expect(look({ file }).facts).toMatchObject({
      scale: { slope: 0.001, intercept: 0, unit: 'Gy' },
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
    const lost = patched(file, file.indexOf('Secret') - 4, huge);
    expectLastBytes(lost, 24);
    expect(look({ file: lost.subarray(0, -36) })).toMatchObject({
      format: 'DICOM',
      regions: [],
      reason: 'An element runs past the end of the file.',
    });
  });

  test('keeps pixels in an unknown compression, and files without pixels, as they are', () => {
    const file = smallDicom();
    const unbounded = patched(file, file.length - 28, [255, 255, 255, 255]);
    expectLastBytes(unbounded, 24);
    expect(
      look({ file: patched(unbounded, file.length - 24, [0xfe, 0xff, 0, 0xe0]) }),
    ).toMatchObject({
      regions: [],
      reason: 'Its pixels are compressed with an unknown method, which is not unwrapped.',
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
    expect(sagittal).toEqual({
      key: seriesOf().key,
      position: -12,
      orientation: '0,100,0,0,0,-100',
    });
    expect(seriesOf([0x0020_0032, 'DS', ''], [0x0020_0013, 'IS', '9']).position).toBe(9);
    expect(seriesOf([0x0020_000e, 'UI', '2.25.8']).key).not.toBe(sagittal.key);
  });
});
