// How a page stores one pixel.
import { sum } from '../../base/collections.js';
import type { SampleType } from '../../layout/shape.js';
import { unpackedBits } from '../../wrappers/packing/filters.js';
import { Unreadable, bounded, sampleType } from '../reading.js';
import { Tag, type Directory } from './directory.js';

const SEPARATE_PLANES = 2;
const MAX_PACKED_BITS = 32;
/** By sample format: what a sample is, and how many numbers make it up. The last two are complex. */
const FORMATS: Partial<Record<number, [SampleType['encoding'], parts: number]>> = {
  2: ['signed', 1],
  3: ['float', 1],
  5: ['signed', 2],
  6: ['float', 2],
};

export interface Pixel {
  planes: number;
  /** The samples of a pixel in one plane, and the bits in each, as the file counts them. */
  samples: number;
  bits: number;
  /** The same as the codecs see them, once they are unpacked. */
  components: number;
  sample: SampleType;
  isPacked: boolean;
  unviewable?: string;
}

/** Old LSM writers put an offset in the place of two widths, but a plane's length tells. */
function bitsByLength(directory: Directory): number {
  const [length = NaN, columns = NaN, rows = NaN] = [Tag.stripLengths, Tag.columns, Tag.rows].map(
    (tag) => directory(tag, 1)[0],
  );
  return (8 * length) / (columns * Math.min(rows, directory(Tag.rowsPerStrip, 1)[0] || rows));
}

export function pixelOf(directory: Directory, bigEndian: boolean): Pixel {
  const stated = bounded('component count', directory(Tag.components, 1)[0] || 1, 1);
  const planes = directory(Tag.planar, 1)[0] === SEPARATE_PLANES ? stated : 1;
  const widths = directory(Tag.bits, stated);
  let [samples, bits, unviewable]: [number, number, string?] = [stated / planes, widths[0] ?? 1];
  if (widths.some((width) => width !== bits)) {
    if (planes > 1) bits = bitsByLength(directory);
    else [samples, bits, unviewable] = [1, sum(widths, Number), 'Its samples differ in width.'];
  }

  const [encoding, parts] = FORMATS[directory(Tag.sampleFormat, 1)[0] ?? 1] ?? ['unsigned', 1];
  const outline = { planes, samples, bits, components: samples * parts, unviewable };
  const width = bits / parts;
  if (width === 8 || width === 16 || width === 24 || width === 32 || width === 64) {
    // The bits of a narrow float rise with its size, as an integer's do.
    const isNarrow = encoding === 'float' && (width === 8 || width === 24);
    if (isNarrow) outline.unviewable = `Its values are ${width}-bit floats.`;
    return {
      ...outline,
      sample: sampleType(isNarrow ? 'unsigned' : encoding, width, bigEndian),
      isPacked: false,
    };
  }
  if (
    encoding === 'float' ||
    parts > 1 ||
    !Number.isInteger(bits) ||
    bits < 1 ||
    bits > MAX_PACKED_BITS
  )
    throw new Unreadable('The width of its samples has no model.');
  return { ...outline, sample: sampleType(encoding, unpackedBits(bits)), isPacked: true };
}
