import type { Random } from '../../src/engine/samples/random.js';
import { joined } from './format-files.js';

const HOSTILE = [
  '\0',
  '\0\0\0\0',
  '\xff\xff\xff\xff',
  '\xff\xff\xff\x7f',
  '\x01',
  '\x03',
  '-1',
  '0',
  '99999999',
  '1e308',
  '.5',
  'NaN',
  '\n',
  ' ',
];

/** A few bytes changed, removed or added, and sometimes the end cut off. */
export function mutate(original: Buffer, random: Random) {
  let bytes = original;
  for (let changes = 1 + random.below(4); changes > 0; changes--) {
    // Half of the changes go where a header holds something.
    let at = random.below(bytes.length);
    if (random.below(2)) while (at < bytes.length && [0, 32].includes(bytes[at])) at++;
    const text = random.below(3)
      ? HOSTILE[random.below(HOSTILE.length)]
      : String.fromCharCode(random.below(256));
    const replaced = [text.length, text.length, text.length, 0, 1, 5][random.below(6)];
    bytes = joined(
      bytes.subarray(0, at),
      Buffer.from(text, 'latin1'),
      bytes.subarray(at + replaced),
    );
  }
  return random.below(10) ? bytes : bytes.subarray(0, random.below(bytes.length));
}
