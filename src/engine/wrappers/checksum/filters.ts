// The trailing checksums of docs/format/simple-filters.md.
import { addon } from '../../base/addon.js';
import { asBuffer } from '../../base/bytes.js';
import { plainFilter, type Filter } from '../filter.js';

type Checksum = (bytes: Uint8Array) => number;

const CHECKSUM_BYTES = 4;
const native = (): Record<'fletcher32' | 'cellChecksum', Checksum> => addon();

function checksumFilter(name: string, checksum: Checksum): Filter {
  return plainFilter(
    name,
    (stored) => {
      if (stored.length < CHECKSUM_BYTES) throw new Error('it ends too soon');
      const content = stored.subarray(0, -CHECKSUM_BYTES);
      if (asBuffer(stored).readUInt32LE(content.length) !== checksum(content))
        throw new Error('its content does not match its own checksum');
      return content;
    },
    (content) => {
      const stored = Buffer.concat([content], content.length + CHECKSUM_BYTES);
      stored.writeUInt32LE(checksum(content), content.length);
      return stored;
    },
  );
}

export const fletcher32Filter = checksumFilter('fletcher32', (bytes) => native().fletcher32(bytes));
/** The cells of repair data have the same checksum. */
export const crc32cFilter = checksumFilter('crc32c', (bytes) => native().cellChecksum(bytes));
