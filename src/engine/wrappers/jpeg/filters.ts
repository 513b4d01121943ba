// Chunks that are one JPEG stream without loss. docs/format/jpeg.md gives their recipe.
import type { Filter } from '../filter.js';
import { imageFilter } from '../image-filter.js';

/** Its settings are columns, rows, components, the bytes of a sample, and 1 if that is signed. */
export const jpegLosslessFilter: Filter = imageFilter({
  name: 'jpeg-lossless',
  title: 'lossless JPEG',
  codec: 'JpegLossless',
  sampleBytes: [1, 2],
  hasSign: true,
});

/** It has the settings of `jpegLosslessFilter`. */
export const jpegLsFilter: Filter = imageFilter({
  name: 'jpeg-ls',
  title: 'JPEG-LS',
  codec: 'JpegLs',
  sampleBytes: [1, 2],
  hasSign: true,
});
