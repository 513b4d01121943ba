import type { Wrapper } from '../wrapper.js';
import { GZIP_MAGIC } from './member.js';
import { WINDOW_BYTES } from './native.js';
import { GzipRecipeWriter, rebuildParts } from './recipe.js';
import { readSegments } from './segments.js';
import { statedSize } from './trailers.js';

const SUFFIX = /(?<=[^/.])\.b?gz$/i;
/** A header's flags, and its marks of the level and the system. */
const SIGNATURE_AT = [3, 8, 9];

export const gzipWrapper = {
  name: 'gzip' as const,
  magic: GZIP_MAGIC,
  historyBytes: WINDOW_BYTES,
  suffixes: ['.gz', '.bgz'],
  indexSuffixes: 'tbi csi gzi fai bai crai gbi px2 idx index fxi gzidx bwt mmi'.split(' '),
  contentName: (path) => path.replace(SUFFIX, ''),
  read: readSegments,
  recipeWriter: (file) => new GzipRecipeWriter(file),
  rebuild: rebuildParts,
  statedSize,
  writerSignature: (file) => SIGNATURE_AT.map((at) => file.read(at, 1)[0]).join(),
} satisfies Wrapper;

/** A deflate stream with no header, as zip has it. Its recipes are those of gzip. */
export const deflateWrapper = {
  ...gzipWrapper,
  name: 'deflate' as const,
  magic: new Uint8Array(),
  suffixes: [],
  indexSuffixes: [],
  contentName: (path) => path,
  read: (file, from, targetBytes, buffer) => readSegments(file, from, targetBytes, buffer, 'raw'),
  statedSize: (_file, near) => ({ bytes: near, isSure: false }),
  writerSignature: () => '',
} satisfies Wrapper;
