import type { ArrayType, FilterUse } from '../../layout/array.js';
import { nBits, scaleOffset } from '../../wrappers/packing/hdf5.js';
import { check, type Cursor } from './cursor.js';

const MAX_FILTERS = 32;
const [SHUFFLE, N_BIT, SCALE_OFFSET] = [2, 5, 6];
const [INTEGER_CLASS, ATOMIC, DECIMAL_SCALING] = [0, 1, 0];
/** Filters below this are the library's own, and newer messages leave their names out. */
const FIRST_REGISTERED = 256;

const KNOWN: Partial<Record<number, string>> = {
  1: 'zlib',
  3: 'fletcher32',
  32000: 'lzf',
  32001: 'blosc',
  32004: 'hdf5-lz4',
};

/** A file names its filters too, but a reason never quotes the file. */
const OTHERS: Partial<Record<number, string>> = {
  4: 'SZIP',
  5: 'N-bit',
  6: 'scale-offset',
  305: 'LZO',
  307: 'bzip2',
  32008: 'Bitshuffle',
  32012: 'JPEG-LS',
  32013: 'ZFP',
  32015: 'Zstandard',
  32017: 'SZ',
  32018: 'FCIDECOMP',
  32019: 'JPEG',
  32020: 'VBZ',
  32024: 'SZ3',
  32026: 'Blosc2',
};

type ElementType = Omit<ArrayType, 'sizes'>;

export interface Pipeline {
  /** In the writer's order. */
  filters: FilterUse[] | { reason: string };
  /** Whether they yield little-endian integers, whatever the dataset's type. */
  isPacked?: boolean;
}

function nBitFilter(
  settings: number[],
  { elementBytes, sample }: ElementType,
): FilterUse | undefined {
  const [, keepsAllBits, count = 0, kind, , , bits = 0] = settings;
  // Each filter has its bit in a chunk's mask, so one that does nothing keeps its place.
  if (keepsAllBits) return ['shuffle', 1];
  const isInteger = kind === ATOMIC && sample && sample.encoding !== 'float';
  return isInteger ? nBits(elementBytes, count, bits, sample.encoding === 'signed') : undefined;
}

function scaleOffsetFilter(
  settings: number[],
  { elementBytes }: ElementType,
): FilterUse | undefined {
  const [scaling, factor, count = 0, kind, , , , hasFill, ...words] = settings;
  const fill = words.slice(0, hasFill ? Math.ceil(elementBytes / 4) : 0);
  if (kind !== INTEGER_CLASS)
    return scaling === DECIMAL_SCALING ? scaleOffset(elementBytes, count, factor, fill) : undefined;
  return factor === 8 * elementBytes
    ? ['shuffle', 1]
    : scaleOffset(elementBytes, count, undefined, fill);
}

function filterOf(
  id: number,
  settings: number[],
  type: ElementType,
  isFirst: boolean,
): FilterUse | undefined {
  const name = KNOWN[id];
  if (name) return [name];
  if (id === SHUFFLE) return ['shuffle', type.elementBytes];
  if (!isFirst || type.sample?.bits !== 8 * type.elementBytes || type.elementBytes === 3)
    return undefined;
  if (id === N_BIT) return nBitFilter(settings, type);
  return id === SCALE_OFFSET ? scaleOffsetFilter(settings, type) : undefined;
}

export function pipelineIn(message: Cursor, type: ElementType): Pipeline {
  const [version, count] = [message.uint(1), message.uint(1)];
  check((version === 1 || version === 2) && count <= MAX_FILTERS);
  const isOld = version === 1;
  message.skip(isOld ? 6 : 0);
  const filters: FilterUse[] = [];
  while (filters.length < count) {
    const id = message.uint(2);
    const nameBytes = isOld || id >= FIRST_REGISTERED ? message.uint(2) : 0;
    const length = message.skip(2).uint(2);
    const settings = message.skip(nameBytes).uints(length, 4);
    message.skip(isOld ? 4 * (length % 2) : 0);
    const filter = filterOf(id, settings, type, filters.length === 0);
    if (!filter) {
      const name = OTHERS[id] ? `the ${OTHERS[id]} filter` : `HDF5 filter ${id}`;
      const form = id === N_BIT || id === SCALE_OFFSET ? ' in this form' : '';
      return {
        filters: { reason: `Its chunks are stored with ${name}, which is not unwrapped${form}.` },
      };
    }
    filters.push(filter);
  }
  return { filters, isPacked: filters[0]?.[0] === 'offset-bits' };
}
