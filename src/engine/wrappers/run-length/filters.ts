// Chunks of PackBits packets. docs/format/run-length.md gives their recipes.
import { addon } from '../../base/addon.js';
import { NO_RECIPE, roomFor, type Filter, type Unwrapped } from '../filter.js';
import { imageFilter, type NativeRebuild, type NativeUnwrap } from '../image-filter.js';

interface PackBitsFunctions {
  packBitsContentBytes(stored: Uint8Array): number;
  unwrapPackBits: NativeUnwrap<number>;
  rebuildPackBits: NativeRebuild<number>;
}

/** Its settings are columns, rows, components and the bytes of a sample. */
export const dicomRleFilter: Filter = imageFilter({
  name: 'dicom-rle',
  title: 'RLE',
  codec: 'DicomRle',
  sampleBytes: [1, 2, 4],
  hasSign: false,
});

function rowBytesOf([rowBytes, ...others]: readonly number[]): number {
  if (!rowBytes || others.length > 0) throw new Error('its rows have no length');
  return rowBytes;
}

function unwrapStrip(
  stored: Uint8Array,
  settings: readonly number[],
  mostBytes: number,
  earlier: Uint8Array = NO_RECIPE,
): Unwrapped {
  const native = addon<PackBitsFunctions>();
  const content = roomFor(native.packBitsContentBytes(stored), mostBytes);
  return { content, recipe: native.unwrapPackBits(rowBytesOf(settings), stored, content, earlier) };
}

/** Its setting is the bytes of a row. */
export const packBitsFilter: Filter = {
  name: 'packbits',
  title: 'PackBits',
  decode: (stored, settings, mostBytes) => unwrapStrip(stored, settings, mostBytes).content,
  unwrap: unwrapStrip,
  rebuild: (content, settings, recipe, mostBytes) =>
    addon<PackBitsFunctions>().rebuildPackBits(rowBytesOf(settings), content, recipe, mostBytes),
};
