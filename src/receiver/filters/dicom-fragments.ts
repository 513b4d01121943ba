// The filter `dicom-fragments` of docs/format/chunks.md.
import { Reader } from '../readers.js';
import { must } from '../refusal.js';
import type { Rebuild } from './filter.js';

const ITEM_TAG = Buffer.from('feff00e0', 'hex');

export const dicomFragments: Rebuild = (content, _settings, recipe, mostBytes) => {
  must(content.length + 2 * recipe.length + 8 <= mostBytes, 'a frame has too many fragments');
  const [lengths, rest] = [new Reader(recipe), new Reader(content)];
  const item = (length: number): Buffer[] => {
    const stated = Buffer.alloc(4);
    stated.writeUInt32LE(length);
    left -= length;
    return [ITEM_TAG, stated, rest.bytes(length)];
  };
  let left = content.length;
  const items: Buffer[] = [];
  while (!lengths.atEnd) items.push(...item(lengths.bits(32)));
  return Buffer.concat([...items, ...item(left)]);
};
