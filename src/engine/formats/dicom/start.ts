// Where the elements of a file start.
import { startsWith } from '../reading.js';

const PREAMBLE_BYTES = 128;
export const MAGIC = 'DICM';
export const META_GROUP = 0x0002;
const IDENTIFYING_GROUP = 0x0008;

/**
 * Without a preamble, a data set starts with a short element of low number in the meta group or
 * the identifying group, and the next element is of that group too.
 */
function startsWithElements(head: Buffer): boolean {
  const ELEMENT_BYTES = 8;
  const LAST_OPENING_ELEMENT = 0x0020;
  if (head.length < ELEMENT_BYTES) return false;
  const word = (at: number): number => (head[0] ? head.readUInt16LE(at) : head.readUInt16BE(at));
  const [group, element] = [word(0), word(2)];
  if ((group !== META_GROUP && group !== IDENTIFYING_GROUP) || element > LAST_OPENING_ELEMENT)
    return false;
  const representation = head.toString('latin1', 4, 6);
  if (/^(UL|OB|CS|UI|DA|TM)$/.test(representation)) return true;
  const next = ELEMENT_BYTES + head.readUInt32LE(4);
  const isFollowed = next > ELEMENT_BYTES && next + ELEMENT_BYTES <= head.length;
  return isFollowed && word(next) === group && word(next + 2) > element;
}

export function startOfElements(head: Buffer): number | undefined {
  if (startsWith(head, MAGIC, PREAMBLE_BYTES)) return PREAMBLE_BYTES + MAGIC.length;
  if (startsWith(head, MAGIC)) return MAGIC.length;
  if (startsWithElements(head)) return 0;
  // Some writers leave the preamble blank and the signature out.
  const isBlank = head.subarray(0, PREAMBLE_BYTES).every((byte) => byte === 0);
  return isBlank && startsWithElements(head.subarray(PREAMBLE_BYTES)) ? PREAMBLE_BYTES : undefined;
}
