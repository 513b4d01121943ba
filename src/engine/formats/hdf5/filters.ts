import type { FilterUse } from '../../layout/array.js';
import { check, type Cursor } from './cursor.js';

const MAX_FILTERS = 32;
const SHUFFLE = 2;
/** Filters below this are the library's own, and newer messages leave their names out. */
const FIRST_REGISTERED = 256;

const KNOWN: Partial<Record<number, string>> = {
  1: 'zlib',
  3: 'fletcher32',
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
  32000: 'LZF',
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

/** A dataset's filters in the writer's order, or why its chunks cannot be unwrapped. */
export function filtersIn(message: Cursor, elementBytes: number): FilterUse[] | { reason: string } {
  const [version, count] = [message.uint(1), message.uint(1)];
  check((version === 1 || version === 2) && count <= MAX_FILTERS);
  const isOld = version === 1;
  message.skip(isOld ? 6 : 0);
  const filters: FilterUse[] = [];
  while (filters.length < count) {
    const id = message.uint(2);
    const nameBytes = isOld || id >= FIRST_REGISTERED ? message.uint(2) : 0;
    const settings = message.skip(2).uint(2);
    message.skip(nameBytes + 4 * (settings + (isOld ? settings % 2 : 0)));
    const name = KNOWN[id];
    if (name) filters.push([name]);
    else if (id === SHUFFLE) filters.push(['shuffle', elementBytes]);
    else {
      const filter = OTHERS[id] ? `the ${OTHERS[id]} filter` : `HDF5 filter ${id}`;
      return { reason: `Its chunks are stored with ${filter}, which is not unwrapped.` };
    }
  }
  return filters;
}
