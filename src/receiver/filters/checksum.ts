// The filters `fletcher32` and `crc32c` of docs/format/simple-filters.md.
import { must } from '../refusal.js';
import type { Rebuild } from './filter.js';

const FLETCHER_MODULUS = 65_535;
const CASTAGNOLI = 0x82f63b78;

function appending(checksum: (content: Buffer) => number): Rebuild {
  return (content, _settings, _recipe, mostBytes) => {
    must(content.length + 4 <= mostBytes, 'a chunk is too long');
    const trailer = Buffer.alloc(4);
    trailer.writeUInt32LE(checksum(content));
    return Buffer.concat([content, trailer]);
  };
}

export const fletcher32 = appending((content) => {
  const folded = (sum: number): number => (sum > FLETCHER_MODULUS ? sum - FLETCHER_MODULUS : sum);
  let [low, high] = [0, 0];
  for (let at = 0; at < content.length; at += 2) {
    low = folded(low + 256 * (content[at] ?? 0) + (content[at + 1] ?? 0));
    high = folded(high + low);
  }
  return 65_536 * high + low;
});

export const crc32c = appending((content) => {
  let crc = ~0;
  for (const byte of content) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CASTAGNOLI : 0);
  }
  return ~crc >>> 0;
});
