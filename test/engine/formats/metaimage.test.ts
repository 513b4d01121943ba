import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { folderOf, joined, metaImageHeader, VOXELS } from '../../support/format-files.js';
import { look, recogniseForViewing } from './look.js';
import { RAS, expectLastBytes } from './slice.js';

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

  test('models compressed pixels, and says where they are broken', () => {
    const header = metaImageHeader({ CompressedData: 'True' });
    const data = deflateSync(VOXELS);
    const { samples, regions } = recogniseForViewing(
      folderOf({ file: joined(header, data) })('file'),
    );
    expect(regions).toMatchObject([{ offset: 0, length: 48, shape: { kind: 'volume' } }]);
    expect(Buffer.from(samples.read(0, 48))).toEqual(VOXELS);
    expect(look({ file: joined(header, VOXELS) }).reason).toMatch(/^Its compressed data is broken/);
  });
});
