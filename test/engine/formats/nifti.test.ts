import { describe, expect, test } from 'vitest';
import { joined, niftiHeader, VOXELS } from '../../support/format-files.js';
import { look } from './look.js';
import { RAS, SLICE, expectLastBytes, near } from './slice.js';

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

  test("takes FreeSurfer's length from `glmin`", () => {
    const header = niftiHeader({ sizes: [-1, 1, 1] });
    header.writeInt32LE(40_000, 144);
    expect(look({ file: joined(header, Buffer.alloc(80_000)) }).regions).toMatchObject([
      { length: 80_000, shape: { columns: 40_000 } },
    ]);
  });

  test('models whole slices that the header does not count, and shows the others', () => {
    const found = look({ file: joined(niftiHeader(), VOXELS, VOXELS) });
    expect(found).toMatchObject({ summary: '4 × 3 × 2, 16-bit', regions: [{ length: 96 }] });
  });

  test('gives a reason for sizes that cannot be', () => {
    expect(look({ file: joined(niftiHeader({ version: 2, sizes: [-4, 3] }), VOXELS) }).reason).toBe(
      'Its column count is missing or out of range.',
    );
  });
});
