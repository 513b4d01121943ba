// Facts such as a rate lie in small datasets, or at the start of long ones, which may be compressed.
import { product } from '../../layout/box.js';
import { inflateSync } from 'node:zlib';
import type { Chunk, FilterUse } from '../../layout/array.js';
import { chunksOf } from './chunks.js';
import { Broken, check } from './cursor.js';
import type { Dataset } from './dataset.js';
import { CHECKSUM_BYTES, MAX_STRUCTURE_BYTES, type Reader } from './reader.js';

const MAX_BYTES = 1024 * 1024;

/** Up to `most` elements. A chunked dataset gives them only if it is a vector. */
export function firstElements(reader: Reader, dataset: Dataset, most: number): Buffer {
  const { sizes, elementBytes, layout, filters } = dataset;
  const count = Math.min(product(sizes), most, Math.floor(MAX_BYTES / elementBytes));
  if (layout.kind === 'compact') return layout.bytes.subarray(0, count * elementBytes);
  if (layout.kind === 'contiguous') return reader.read(layout.address, count * elementBytes).bytes;
  const axis = sizes.indexOf(product(sizes));
  check(layout.kind === 'chunked' && Array.isArray(filters) && axis >= 0);

  const chunkBytes = product(layout.sizes) * elementBytes;
  const stride = product(layout.sizes.slice(axis + 1));
  const perChunk = layout.sizes[axis] ?? 1;
  const elements = Buffer.alloc(count * elementBytes);
  let found = 0;
  for (const chunk of chunksOf(reader, { ...dataset, layout, filterCount: filters.length })) {
    if (chunk.index * perChunk !== found) break;
    const applied = filters.filter((_, bit) => !((chunk.skipped ?? 0) & (1 << bit)));
    const { bytes, isShuffled } = decode(reader, chunk, applied, chunkBytes, elementBytes);
    const [elementStep, byteStep] = isShuffled ? [1, chunkBytes / elementBytes] : [elementBytes, 1];
    for (let inChunk = 0; inChunk < perChunk && found < count; inChunk++, found++) {
      for (let byte = 0; byte < elementBytes; byte++) {
        const at = inChunk * stride * elementStep + byte * byteStep;
        elements[found * elementBytes + byte] = bytes[at] ?? 0;
      }
    }
    if (found === count) break;
  }
  return elements.subarray(0, found * elementBytes);
}

/** A shuffle is left for the caller, who needs few of the elements. */
function decode(
  reader: Reader,
  { offset, length }: Chunk,
  filters: FilterUse[],
  chunkBytes: number,
  elementBytes: number,
): { bytes: Buffer; isShuffled: boolean } {
  check(chunkBytes <= MAX_STRUCTURE_BYTES);
  const isShuffled = String(filters[0]) === `shuffle,${elementBytes}`;
  let { bytes } = reader.read(offset, length);
  for (const [name] of filters.slice(isShuffled ? 1 : 0).reverse()) {
    check(name === 'zlib' || name === 'fletcher32');
    bytes =
      name === 'zlib'
        ? inflate(reader, bytes, chunkBytes + CHECKSUM_BYTES)
        : bytes.subarray(0, -CHECKSUM_BYTES);
  }
  check(bytes.length === chunkBytes);
  return { bytes, isShuffled };
}

function inflate(reader: Reader, stream: Buffer, maxOutputLength: number): Buffer {
  reader.spend(maxOutputLength);
  try {
    return inflateSync(stream, { maxOutputLength });
  } catch {
    throw new Broken();
  }
}
