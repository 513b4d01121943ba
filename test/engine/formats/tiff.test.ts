import { describe, expect, test } from 'vitest';
import { recognise } from '../../../src/engine/formats/recognise.js';
import { discs } from '../../golden/samples.js';
import {
  bytesOf,
  folderOf,
  patched,
  tiffFile,
  tiffPage,
  VOXELS,
} from '../../support/format-files.js';
import { look, recogniseForViewing } from './look.js';
import { SLICE } from './slice.js';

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

  test('joins strips that touch, and models scattered strips and tiles as chunks', () => {
    expect(extents(tiffFile(VOXELS, [tiffPage(0, { 273: [16, 32], 278: [2] })]))).toEqual([
      [16, 24],
    ]);
    const scattered = tiffFile(VOXELS, [tiffPage(0, { 273: [40, 16], 278: [2] })]);
    expect(look({ scattered })).toMatchObject({
      regions: [16, 40].map((offset) => ({ offset, shape: { kind: 'chunks' } })),
      facts: { kind: 'volume' },
    });
    const tiled = tiffFile(VOXELS, [tiffPage(0, { 322: [2], 323: [4], 324: [16, 32] })]);
    expect(look({ tiled }).regions).toMatchObject([
      { offset: 16, length: 32, shape: { kind: 'chunks', contentBytes: 32 } },
    ]);
  });

  test('guesses the layout of pixels whose directory is cut off', () => {
    const pixels = bytesOf(Int16Array.from(discs(160, 8, 8)));
    const found = look({ cut: tiffFile(pixels, [tiffPage(16)]).subarray(0, 16 + pixels.length) });
    expect(found).toMatchObject({ format: 'TIFF', regions: [{ shape: { sample: { bits: 16 } } }] });
    expect(found.reason).toContain('no directory');
  });

  test('follows offsets that wrap round at 4 GiB', () => {
    const file = tiffFile(VOXELS, [tiffPage(2 ** 31), tiffPage(2 ** 32 - 24), tiffPage(4096)]);
    const { regions } = recognise({ ...folderOf({ file })('file'), size: 2 ** 32 + 4120 });
    expect(regions.map(({ offset }) => offset)).toEqual([2 ** 31, 2 ** 32 - 24, 2 ** 32 + 4096]);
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

  test('drops tiles that overlap a plain page', () => {
    const tiled = tiffPage(0, { 322: [2], 323: [3], 324: [28, 40] });
    expect(extents(tiffFile(VOXELS, [tiffPage(16), tiled]))).toEqual([[16, 24]]);
  });

  test('reads nothing for a strip that starts past the end and states no length', () => {
    const file = tiffFile(VOXELS, [tiffPage(0, { 259: [8], 273: [16, 500_000], 278: [2] })]);
    const lengths: number[] = [];
    recogniseForViewing(folderOf({ file }, (_, length) => lengths.push(length))('file'));
    expect(Math.min(...lengths)).toBeGreaterThanOrEqual(0);
  });

  test('keeps lossy pixels as they are', () => {
    expect(look({ file: tiffFile(VOXELS, [tiffPage(16, { 259: [7] })]) }).reason).toBe(
      'Its pixels are compressed with JPEG, which is not unwrapped.',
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
