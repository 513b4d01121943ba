// We read HDF5's structure ourselves. h5wasm gives no chunk addresses and reads only through its own
// file system; jsfive needs the whole file in memory and knows none of the chunk indexes of HDF5 1.10.
import { MIB } from '../../base/units.js';
import { product } from '../../layout/box.js';
import type { Chunk } from '../../layout/array.js';
import type { ByteSource } from '../../layout/byte-source.js';
import type { ArrayFacts, StoredArray } from '../arrays/stored-array.js';
import { budgetFor, paidOnce, type Spend } from './budget.js';
import { chunksOf, type ChunkedDataset } from './chunks.js';
import type { Meaning } from './conventions/convention.js';
import { IMARIS } from './conventions/imaris.js';
import { MATLAB } from './conventions/matlab.js';
import { NWB } from './conventions/nwb.js';
import { PLAIN } from './conventions/plain.js';
import { SNIRF } from './conventions/snirf.js';
import { check, present, UNSET } from './cursor.js';
import type { Dataset } from './dataset.js';
import { Objects } from './objects.js';
import { onlyBroken, Reader } from './reader.js';
import { readSuperblock, type Superblock } from './superblock.js';
import { pathOf, walk } from './walk.js';

export { hdf5Start } from './superblock.js';

const CONVENTIONS = [NWB, SNIRF, IMARIS, MATLAB];

/** The most that is read for a file's objects, for all its chunk indexes, and for an array's facts. */
const OBJECTS_BUDGET = 512 * MIB;
const INDEXES_BUDGET = 2048 * MIB;
const FACTS_BUDGET = 256 * MIB;

/** All that a file's arrays hold on to. */
interface File {
  source: ByteSource;
  superblock: Superblock;
  spendOnIndexes: Spend;
}

/** The datasets that have bytes of their own in the file, sorted by path. */
export function readHdf5(
  source: ByteSource,
  start: number,
): { format: string; arrays: StoredArray[] } {
  const superblock = readSuperblock(source, start);
  const file = { source, superblock, spendOnIndexes: budgetFor(source.size, INDEXES_BUDGET) };
  const reader = new Reader(source, superblock, budgetFor(source.size, OBJECTS_BUDGET));
  const objects = new Objects(reader);
  const convention = CONVENTIONS.find((one) => one.matches(objects.root)) ?? PLAIN;
  const arrays: StoredArray[] = [];
  try {
    for (const [member, object] of walk(objects)) {
      const dataset = object.dataset();
      const storage = dataset && storageOf(file, dataset);
      if (!storage) continue;
      const { sizes, elementBytes, sample, fields, unviewable } = dataset;
      const array: StoredArray = { name: pathOf(member), sizes, elementBytes, storage };
      reader.spend(array.name.length);
      if (sample) array.sample = sample;
      if (unviewable) array.unviewable = unviewable;
      if (fields) array.fields = fields;
      reader.spend(fields?.length ?? 0);
      const { name, group, address } = member;
      const meaning = convention.meaningOf({ name, group, address, object, sizes });
      if (meaning) {
        array.role = meaning.role;
        array.facts = lazyFacts(file, meaning, address, group.address, sizes);
      }
      arrays.push(array);
    }
  } catch (error) {
    onlyBroken(error);
    reader.hasLost = true;
  }
  check(arrays.length > 0 || !reader.hasLost);
  arrays.sort((one, other) => (one.name < other.name ? -1 : Number(one.name > other.name)));
  return { format: convention.format, arrays };
}

function storageOf(file: File, dataset: Dataset): StoredArray['storage'] | undefined {
  const { sizes, elementBytes, layout, filters } = dataset;
  const length = product(sizes) * elementBytes;
  if (!('address' in layout) || layout.address === UNSET || length === 0) return undefined;
  if (layout.kind === 'contiguous') {
    const isWhole = layout.address + length <= file.source.size;
    return isWhole ? { offset: layout.address } : { reason: 'The file ends before its data does.' };
  }
  if (!Array.isArray(filters)) return filters;
  const chunks = lazyChunks(file, { ...dataset, layout, filterCount: filters.length });
  return { sizes: layout.sizes, filters, chunks };
}

function lazyChunks(file: File, dataset: ChunkedDataset): () => Iterable<Chunk> {
  const budget = paidOnce(file.spendOnIndexes);
  return () => chunksOf(new Reader(file.source, file.superblock, budget()), dataset);
}

function lazyFacts(
  { source, superblock }: File,
  meaning: Meaning,
  dataset: number,
  group: number,
  sizes: number[],
): () => ArrayFacts {
  return () => {
    // Times that are compressed may be many times the size of the file.
    const objects = new Objects(new Reader(source, superblock, budgetFor(Infinity, FACTS_BUDGET)));
    try {
      return meaning.facts(present(objects.at(dataset)), present(objects.at(group)), sizes);
    } catch (error) {
      onlyBroken(error);
      return {};
    }
  };
}
