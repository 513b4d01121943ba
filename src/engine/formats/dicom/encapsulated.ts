// Pixel data in items, a frame in one or more of them: PS3.5, annex A.4.
import type { Chunk, FilterUse } from '../../layout/array.js';
import type { VolumeShape } from '../../layout/shape.js';
import { readChunkedImages } from '../arrays/chunked-images.js';
import { Unreadable, readBuffer, type Reading } from '../reading.js';
import type { VolumeHeader } from '../volume.js';
import {
  IMPLICIT,
  ITEM,
  SHORT_HEADER_BYTES,
  UNDEFINED_LENGTH,
  type Element,
  type ElementReader,
} from './elements.js';

const SYNTAX_ROOT = '1.2.840.10008.1.2.';
const UNCOMPRESSED = '1.98';
const NATIVE = [
  '',
  '1.2.840.10008.1.2',
  ...['1', '1.99', '2'].map((ending) => SYNTAX_ROOT + ending),
];
/** A stream of the near-lossless syntax may be lossless all the same. */
const FILTERS = new Map([
  ['4.57', 'jpeg-lossless'],
  ['4.70', 'jpeg-lossless'],
  ['4.80', 'jpeg-ls'],
  ['4.81', 'jpeg-ls'],
  ['5', 'dicom-rle'],
]);
const OTHER_COMPRESSIONS: [syntaxes: RegExp, name: string][] = [
  [/^4\.(9[0-3]|20[1-3])$/, 'JPEG 2000'],
  [/^4\.11[0-2]$/, 'JPEG XL'],
  [/^4\.10\d/, 'a video codec'],
  [/^4\.5[0-6]$/, 'lossy JPEG'],
];
const START_OF_IMAGE = Buffer.from([0xff, 0xd8, 0xff]);
const OFFSET_BYTES = 4;

interface Item {
  start: number;
  end: number;
}

function endingOf(syntax: string): string {
  return syntax.startsWith(SYNTAX_ROOT) ? syntax.slice(SYNTAX_ROOT.length) : '';
}

export function isCompression(syntax: string): boolean {
  return FILTERS.has(endingOf(syntax));
}

/** Some writers state a length for items, and some none for plain pixels. */
export function holdsItems(reader: ElementReader, pixels: Element, syntax: string): boolean {
  const isOpen = pixels.length === UNDEFINED_LENGTH;
  if (isOpen !== NATIVE.includes(syntax)) return isOpen;
  const hasRoom = pixels.offset + SHORT_HEADER_BYTES <= reader.source.size;
  return hasRoom && reader.elementAt(pixels.offset, IMPLICIT).tag === ITEM;
}

export function requireUnwrappable(syntax: string): void {
  if (isCompression(syntax) || endingOf(syntax) === UNCOMPRESSED) return;
  const name = OTHER_COMPRESSIONS.find(([syntaxes]) => syntaxes.test(endingOf(syntax)))?.[1];
  throw new Unreadable(
    `Its pixels are compressed with ${name ?? 'an unknown method'}, which is not unwrapped.`,
  );
}

function filtersOf(
  syntax: string,
  { columns, rows, components, sample }: VolumeShape,
): FilterUse[] {
  const name = FILTERS.get(endingOf(syntax));
  const settings = [columns, rows, components, sample.bits / 8];
  if (name !== 'dicom-rle') settings.push(Number(sample.encoding === 'signed'));
  return [...(name ? [[name, ...settings] as FilterUse] : []), ['dicom-fragments']];
}

/** The items, as far as the file holds them whole. The first is the table of the frames' offsets. */
function itemsOf(reader: ElementReader, pixels: Element): Item[] {
  const items: Item[] = [];
  const { size } = reader.source;
  for (let start = pixels.offset; start + SHORT_HEADER_BYTES <= size;) {
    const { tag, offset, length } = reader.elementAt(start, pixels.inner);
    if (tag !== ITEM || offset + length > size) break;
    items.push({ start, end: (start = offset + length) });
  }
  return items;
}

/** Tells which fragments start a frame: by their count, by the table, or by how a JPEG stream starts. */
function frameStarts(reader: ElementReader, [table, ...fragments]: Item[], frames: number): Item[] {
  if (frames === 1) return fragments.slice(0, 1);
  if (!table || fragments.length === frames) return fragments;
  const valueOf = ({ start }: Item, length: number): Buffer =>
    readBuffer(reader.source, start + SHORT_HEADER_BYTES, length);
  if (table.end - table.start - SHORT_HEADER_BYTES === frames * OFFSET_BYTES) {
    const offsets = valueOf(table, frames * OFFSET_BYTES);
    const starts = new Set(
      Array.from(
        { length: frames },
        (_, at) => table.end + offsets.readUInt32LE(at * OFFSET_BYTES),
      ),
    );
    return fragments.filter(({ start }) => starts.has(start));
  }
  const marked = fragments.filter((one) =>
    START_OF_IMAGE.equals(valueOf(one, START_OF_IMAGE.length)),
  );
  return marked.length > 0 ? marked : fragments;
}

export function readEncapsulated(
  reader: ElementReader,
  pixels: Element,
  syntax: string,
  header: Omit<VolumeHeader, 'offset'>,
): Reading {
  const { shape, depths, planes = 1 } = header;
  const items = itemsOf(reader, pixels);
  const starts = frameStarts(reader, items, depths[0] ?? 1);
  const end = items.at(-1)?.end ?? 0;
  const chunks = starts.map(({ start }, index): Chunk => ({
    offset: start,
    length: (starts[index + 1]?.start ?? end) - start,
    index,
  }));
  const chunking = {
    sizes: [planes, shape.rows, shape.columns],
    filters: filtersOf(syntax, shape),
  };
  return readChunkedImages(reader.source, [
    { ...header, name: '', chunking, chunks: () => chunks },
  ]);
}
