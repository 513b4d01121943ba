// DICOM keeps a compressed frame in one or more items. See docs/format/chunks.md.
import { asBuffer } from '../../base/bytes.js';
import type { Filter, Unwrapped } from '../filter.js';

const ITEM_TAG = 0xe000_fffe;
const HEADER_BYTES = 8;
const LENGTH_BYTES = 4;

function unwrap(stored: Uint8Array): Unwrapped {
  const items = asBuffer(stored);
  const fragments: Buffer[] = [];
  for (let at = 0; at < items.length;) {
    const isItem = at + HEADER_BYTES <= items.length && items.readUInt32LE(at) === ITEM_TAG;
    const end = isItem ? at + HEADER_BYTES + items.readUInt32LE(at + LENGTH_BYTES) : Infinity;
    if (end > items.length) throw new Error('its fragments do not fill it');
    fragments.push(items.subarray(at + HEADER_BYTES, end));
    at = end;
  }
  if (fragments.length === 0) throw new Error('it has no fragment');
  const recipe = Buffer.alloc(LENGTH_BYTES * (fragments.length - 1));
  fragments.slice(0, -1).reduce((at, { length }) => recipe.writeUInt32LE(length, at), 0);
  return { content: (fragments.length === 1 && fragments[0]) || Buffer.concat(fragments), recipe };
}

export const dicomFragmentsFilter: Filter = {
  name: 'dicom-fragments',
  decode: (stored) => unwrap(stored).content,
  unwrap,
  rebuild(content, _settings, recipe, mostBytes) {
    const count = recipe.length / LENGTH_BYTES + 1;
    const size = content.length + count * HEADER_BYTES;
    if (!Number.isInteger(count) || size > mostBytes) throw new Error('it has too many fragments');
    const items = Buffer.allocUnsafeSlow(size);
    for (let [index, at, rest] = [0, 0, content]; index < count; index++) {
      const length =
        index < count - 1 ? asBuffer(recipe).readUInt32LE(index * LENGTH_BYTES) : rest.length;
      if (length > rest.length) throw new Error('a fragment reaches past its frame');
      at = items.writeUInt32LE(length, items.writeUInt32LE(ITEM_TAG, at));
      items.set(rest.subarray(0, length), at);
      [at, rest] = [at + length, rest.subarray(length)];
    }
    return items;
  },
};
