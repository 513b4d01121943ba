import { createHash } from 'node:crypto';
import { lengthOf, type Extent, type StoredFile } from './entries.js';
import { readForwards } from './forwards.js';
import { MAX_RECIPE_BYTES, rebuildGzip } from './gzip/recipe.js';
import { asCount, must } from './refusal.js';

/** The decoded bytes of a data frame. */
type Decode = (frame: number) => Buffer;

function* rangesOf(extents: Extent[], decode: Decode): Iterable<Buffer> {
  for (const { frame, offset, length } of extents) {
    const bytes = decode(frame).subarray(offset, offset + length);
    must(bytes.length === length, 'an extent lies outside its frame');
    yield bytes;
  }
}

function rebuilt({ extents, layers }: StoredFile, decode: Decode): Iterable<Buffer> {
  return layers.reduceRight(
    (content, { contentBytes, recipe }): Iterable<Buffer> => {
      asCount(lengthOf(recipe), MAX_RECIPE_BYTES);
      return rebuildGzip(
        Buffer.concat([...rangesOf(recipe, decode)]),
        readForwards(content, contentBytes),
      );
    },
    rangesOf(extents, decode),
  );
}

/** A file's bytes, a range at a time. It throws at the end unless they match its SHA-256. */
export function* restore(file: StoredFile, decode: Decode): Generator<Buffer> {
  const hash = createHash('sha256');
  let size = 0;
  for (const range of rebuilt(file, decode)) {
    must((size += range.length) <= file.size, 'it is longer than its stated size');
    hash.update(range);
    yield range;
  }
  must(size === file.size && hash.digest().equals(file.sha256), 'its SHA-256 does not match');
}
