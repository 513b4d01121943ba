import type { ByteSource } from '../../layout/byte-source.js';
import { readBuffer, startsWith, Unreadable } from '../reading.js';
import { check, Cursor, UNSET, type Addressing } from './cursor.js';

const SIGNATURE = '\x89HDF\r\n\x1a\n';
const LEAST_USER_BLOCK_BYTES = 512;
const NEWEST_VERSION = 3;
const FIELD_SIZES = [2, 4, 8, 16, 32];
/** The fields before the first address, by version. */
const FIXED_BYTES = [24, 28, 12, 12];

export interface Superblock extends Addressing {
  /** The addresses of two object headers. The extension's may be unset. */
  root: number;
  extension: number;
}

/** Where the superblock lies, if that is within the file's first bytes. */
export function hdf5Start(head: Buffer, source: ByteSource): number | undefined {
  const end = Math.min(head.length, source.size);
  for (let start = 0; start < end; start = 2 * start || LEAST_USER_BLOCK_BYTES) {
    if (startsWith(head, SIGNATURE, start)) return start;
  }
  return undefined;
}

export function readSuperblock(source: ByteSource, start: number): Superblock {
  const head = readBuffer(source, start, 16);
  check(head.length === 16 && startsWith(head, SIGNATURE));
  const version = head.readUInt8(8);
  if (version > NEWEST_VERSION) throw new Unreadable('Its version of HDF5 is not known.');
  const isOld = version < 2;
  const [addressBytes = 0, lengthBytes = 0] = head.subarray(isOld ? 13 : 9);
  check(FIELD_SIZES.includes(addressBytes) && FIELD_SIZES.includes(lengthBytes));

  // The stated base is stale once a user block is added or cut, so the HDF5 library ignores it too.
  const addressing = { base: start, addressBytes, lengthBytes };
  const length = isOld ? 5 * addressBytes + lengthBytes : 4 * addressBytes;
  const bytes = readBuffer(source, start + (FIXED_BYTES[version] ?? 0), length);
  const fields = new Cursor(bytes, addressing);
  const extension = isOld ? UNSET : fields.skip(addressBytes).address();
  fields.at = length - addressBytes;
  check(fields.left === addressBytes);
  return { ...addressing, extension, root: fields.address() };
}
