// Finds the elements of an image by their tags' bytes, in a data set that cannot be walked.
import { readBuffer } from '../reading.js';
import {
  DataSet,
  unlessMalformed,
  type Element,
  type ElementReader,
  type Encoding,
} from './elements.js';
import { Tag } from './tags.js';

const SEARCHED_BYTES = 4 * 1024 * 1024;
/** Other bytes may look like a tag by chance, but not often. */
const MOST_TRIES = 16;
const MAX_VALUE_BYTES = 256;

export function searchedImage(
  reader: ElementReader,
  encoding: Encoding,
  start: number,
): DataSet | undefined {
  const bytes = readBuffer(reader.source, start, SEARCHED_BYTES);
  const find = (
    tag: number,
    end: number,
    fits: (element: Element) => boolean,
  ): Element | undefined => {
    const pattern = Buffer.alloc(4);
    pattern.writeUInt32BE(tag);
    if (!encoding.bigEndian) pattern.swap16();
    for (let [tries, at] = [0, -1]; tries < MOST_TRIES; tries++) {
      at = bytes.subarray(0, end).indexOf(pattern, at + 1);
      if (at < 0) break;
      const element = unlessMalformed(() => reader.elementAt(start + at, encoding));
      if (element && fits(element)) return element;
    }
    return undefined;
  };

  const tags = new DataSet(reader, encoding, [start, start]);
  const addAll = (wanted: number[], end: number): void => {
    for (const tag of wanted) {
      const element = find(
        tag,
        end,
        ({ offset, length }) => length <= MAX_VALUE_BYTES && offset + length <= start + end,
      );
      if (element) tags.add(element);
    }
  };
  const sizeTags = [Tag.rows, Tag.columns, Tag.bitsAllocated];
  addAll(sizeTags, bytes.length);
  // An icon's pixels come first, and are fewer.
  const frameBits = sizeTags.reduce((bits, tag) => bits * (tags.uint16(tag) ?? NaN), 1);
  tags.next = find(Tag.pixels, bytes.length, ({ length }) => 8 * length >= frameBits);
  if (!tags.next) return undefined;
  addAll(Object.values(Tag), tags.next.offset - start);
  return tags;
}
