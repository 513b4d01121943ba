import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { joined, nrrdHeader, VOXELS } from '../../support/format-files.js';
import { look } from './look.js';
import { RAS, SLICE, expectLastBytes } from './slice.js';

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
    ['bzip2', 'Its pixels are compressed with bzip2.'],
    ['hex', 'Its pixels are written as hexadecimal text.'],
  ])('keeps the encoding %s as it is', (encoding, reason) => {
    expect(look({ file: joined(nrrdHeader({ encoding }), VOXELS) })).toMatchObject({
      regions: [],
      reason,
    });
  });
});
