import type { Probe } from '../../layout/byte-source.js';
import { unitBytes, type SampleType } from '../../layout/shape.js';
import { unpackedBits } from '../../wrappers/packing/filters.js';
import {
  Unreadable,
  bounded,
  decimal,
  readBuffer,
  sampleType,
  startsWith,
  type Match,
  type Reading,
  type Recogniser,
} from '../reading.js';
import type { Recognition } from '../recognition.js';
import { scaleOf, type Scale } from '../scale.js';
import { readVolume, volumeShape } from '../volume.js';
import {
  directionsOf,
  spacingOf,
  stackingOf,
  type Colour,
  type Direction,
  type PictureFacts,
  type VolumeFacts,
} from '../volume-facts.js';
import { DataSet, ElementReader } from './elements.js';
import { holdsItems, isCompression, readEncapsulated, requireUnwrappable } from './encapsulated.js';
import { packingOf, readPacked } from './packed.js';
import { searchedImage } from './search.js';
import { Tag } from './tags.js';
import { readWaveforms } from './waveforms.js';

const PREAMBLE_BYTES = 128;
const MAGIC = 'DICM';
const META_GROUP = 0x0002;
const IDENTIFYING_GROUP = 0x0008;
const MAX_PACKED_BITS = 32;
const SAME_COSINE = 0.01;
/** The second is that of JPIP, whose files hold no pixels. */
const DEFLATED = ['1.2.840.10008.1.2.1.99', '1.2.840.10008.1.2.4.95'];

const COLOURS = new Map<string | undefined, Colour>([
  ['MONOCHROME1', 'inverted'],
  ['RGB', 'rgb'],
  ['YBR_FULL', 'ybr'],
]);

function numbers(tags: DataSet, tag: number): number[] {
  return tags.text(tag)?.split('\\').map(decimal) ?? [];
}

function wholeNumber(tags: DataSet, tag: number): number | undefined {
  return numbers(tags, tag).find(Number.isInteger);
}

/** Enhanced multi-frame files keep an attribute in a functional group, the frame's own or shared. */
function holderOf(tags: DataSet, frame: DataSet | undefined, group: number): DataSet {
  return frame?.firstItem(group) ?? tags.firstItem(Tag.sharedGroups)?.firstItem(group) ?? tags;
}

function directionsIn(tags: DataSet, frame?: DataSet): VolumeFacts['directions'] {
  const cosines = numbers(holderOf(tags, frame, Tag.planeOrientationGroup), Tag.orientation);
  return directionsOf(cosines.slice(0, 3), cosines.slice(3));
}

function originIn(holder: DataSet | undefined): Direction | undefined {
  const [x = NaN, y = NaN, z = NaN] = holder ? numbers(holder, Tag.position) : [];
  return Number.isFinite(x + y + z) ? [x, y, z] : undefined;
}

/** How far along its own normal a slice lies; NaN where the file does not say. */
function distanceOf(directions: VolumeFacts['directions'], origin: Direction | undefined): number {
  if (!directions || !origin) return NaN;
  const [[[ax, ay, az], [bx, by, bz]], [x, y, z]] = [directions, origin];
  return x * (ay * bz - az * by) + y * (az * bx - ax * bz) + z * (ax * by - ay * bx);
}

/** A slice's distance or, failing that, its number. */
function positionOf(tags: DataSet): number {
  const directions = directionsIn(tags, tags.firstItem(Tag.perFrameGroups));
  const distance = distanceOf(directions, originIn(tags));
  return Number.isFinite(distance) ? distance : (wholeNumber(tags, Tag.instanceNumber) ?? 0);
}

function seriesOf(tags: DataSet, probe: Probe): Recognition['series'] {
  const identity = [probe.folder, tags.text(Tag.series)];
  const size = [Tag.columns, Tag.rows].map((tag) => tags.uint16(tag));
  const orientation = directionsIn(tags)
    ?.flat()
    .map((cosine) => Math.round(cosine / SAME_COSINE))
    .join();
  return { key: [...identity, ...size].join('\0'), position: positionOf(tags), orientation };
}

function sampleOf(tags: DataSet, float: boolean): SampleType {
  const { bigEndian } = tags.encoding;
  const bits = tags.uint16(Tag.bitsAllocated);
  if (float && (bits === 32 || bits === 64)) return sampleType('float', bits, bigEndian);
  const encoding = tags.uint16(Tag.signed) === 1 && bits !== 1 ? 'signed' : 'unsigned';
  if (bits === 8 || bits === 16 || bits === 24 || bits === 32 || bits === 64)
    return sampleType(encoding, bits, bigEndian);
  return sampleType(
    encoding,
    unpackedBits(bounded('count of bits in a sample', bits, 1, MAX_PACKED_BITS)),
  );
}

function valueBitsOf(tags: DataSet, sample: SampleType): VolumeFacts['valueBits'] {
  const count = tags.uint16(Tag.bitsStored) ?? sample.bits;
  const shift = (tags.uint16(Tag.highBit) ?? count - 1) + 1 - count;
  const fits = count > 0 && count < sample.bits && shift >= 0 && shift + count <= sample.bits;
  return fits && sample.encoding !== 'float' && sample.bits < 64 ? { count, shift } : undefined;
}

function doseScale(tags: DataSet): Scale | undefined {
  const [scaling] = numbers(tags, Tag.doseScaling);
  return scaling ? scaleOf(scaling, 0, tags.text(Tag.doseUnit) === 'GY' ? 'Gy' : '') : undefined;
}

function frameFacts(tags: DataSet, sample: SampleType, frame: DataSet | undefined): PictureFacts {
  const rescale = holderOf(tags, frame, Tag.rescaleGroup);
  const display = holderOf(tags, frame, Tag.windowGroup);
  const measures = holderOf(tags, frame, Tag.pixelMeasuresGroup);
  // The standard's "US" means unspecified. A CT image that names no unit is in Hounsfield units.
  const statedUnit = rescale.text(Tag.rescaleType)?.replace(/^US$/, '');
  const unit = statedUnit || (tags.text(Tag.modality) === 'CT' ? 'HU' : '');
  const [slope = NaN] = numbers(rescale, Tag.slope);
  const [intercept = 0] = numbers(rescale, Tag.intercept);
  const [centre = NaN] = numbers(display, Tag.windowCentre);
  const [width = NaN] = numbers(display, Tag.windowWidth);
  const [betweenRows, betweenColumns] = numbers(measures, Tag.spacing);
  return {
    scale: doseScale(tags) ?? scaleOf(slope, intercept, unit),
    colour: COLOURS.get(tags.text(Tag.photometric)) ?? 'grey',
    spacing: spacingOf(betweenColumns, betweenRows),
    sliceSpacing: [Tag.sliceSpacing, Tag.sliceThickness]
      .flatMap((tag) => numbers(measures, tag))
      .find((length) => length > 0),
    directions: directionsIn(tags, frame),
    valueBits: valueBitsOf(tags, sample),
    window: Number.isFinite(centre + width) && width > 0 ? { centre, width } : undefined,
  };
}

function factsOf(tags: DataSet, sample: SampleType, planes: number, count: number): VolumeFacts {
  const frames = tags.items(Tag.perFrameGroups, count);
  const originOf = (frame: DataSet | undefined): Direction | undefined =>
    originIn(
      count > 1
        ? frame?.firstItem(Tag.planePositionGroup)
        : holderOf(tags, frame, Tag.planePositionGroup),
    );
  const picture = (index: number): PictureFacts => {
    const frame = frames[index]?.();
    return { ...frameFacts(tags, sample, frame), origin: originOf(frame) };
  };
  const first = picture(0);
  const distances = frames.map((frame) => distanceOf(first.directions, originOf(frame())));
  return {
    ...first,
    kind: 'volume',
    planes,
    picture: frames.length > 1 ? picture : undefined,
    stacking: frames.length === count ? stackingOf(distances) : undefined,
  };
}

/** Some writers decompress a picture and leave it marked as subsampled. */
function samplesInPixel(tags: DataSet, sample: SampleType, frames: number, length: number): number {
  const stated = tags.uint16(Tag.samplesPerPixel) || 1;
  if (!tags.text(Tag.photometric)?.endsWith('_422')) return stated;
  const pixels = frames * (tags.uint16(Tag.columns) ?? 0) * (tags.uint16(Tag.rows) ?? 0);
  return 8 * length < pixels * stated * sample.bits ? 2 : stated;
}

function readPixels(tags: DataSet, reader: ElementReader, probe: Probe, syntax = ''): Reading {
  const pixels = tags.next;
  if (!pixels)
    return readWaveforms(tags, probe) ?? { kind: 'other', reason: 'It holds no pixel data.' };
  const isEncapsulated = holdsItems(reader, pixels, syntax);
  if (isEncapsulated) requireUnwrappable(syntax);
  const sample = sampleOf(tags, pixels.tag !== Tag.pixels);
  const statedFrames = parseInt(tags.text(Tag.frames) ?? '') || 1;
  const length = Math.min(pixels.length || Infinity, probe.size - pixels.offset);
  const samples = samplesInPixel(tags, sample, statedFrames, isEncapsulated ? Infinity : length);
  // The filters give a pixel's components side by side.
  const isPlanar = tags.uint16(Tag.planar) === 1 && !(isEncapsulated && isCompression(syntax));
  const planes = isPlanar ? bounded('sample count', samples, 1) : 1;
  const shape = volumeShape(
    sample,
    tags.uint16(Tag.columns),
    tags.uint16(Tag.rows),
    samples / planes,
  );
  // Pixel data that is just some more frames long has lost its count, and is not padded.
  const heldFrames = isEncapsulated ? 0 : length / (planes * unitBytes(shape));
  const frames = Number.isInteger(heldFrames) ? Math.max(statedFrames, heldFrames) : statedFrames;
  const series = frames === 1 ? seriesOf(tags, probe) : undefined;
  const facts = (): VolumeFacts => factsOf(tags, sample, planes, frames);
  const header = { shape, depths: [frames], planes, facts };
  const packing = packingOf(tags, pixels, sample);
  if (isEncapsulated) {
    if (packing && packing.bits < 8)
      throw new Unreadable('Its pixels are both packed into bits and compressed.');
    return { ...readEncapsulated(reader, pixels, syntax, header), series };
  }
  const isSubsampled = samples === 2 && tags.text(Tag.photometric)?.endsWith('_422');
  const placed = { ...header, offset: pixels.offset };
  if (packing && !isSubsampled) return { ...readPacked(probe, placed, length, packing), series };

  const volume = readVolume({ size: pixels.offset + length }, placed);
  return {
    ...volume,
    // Two pixels share one pair of colour samples, which the viewer would draw as stripes.
    facts: isSubsampled ? undefined : volume.facts,
    unviewable: isSubsampled ? 'Its colour is subsampled (4:2:2).' : undefined,
    series,
  };
}

/** Where a wrong length makes the walk lose its way, the elements of the image are searched for. */
function readDataSet(reader: ElementReader, start: number): DataSet {
  const encoding = reader.encodingAt(start);
  const isPixels = (tag: number): boolean => tag >= Tag.floatPixels && tag <= Tag.pixels;
  try {
    return new DataSet(reader, encoding, [start, reader.source.size], isPixels);
  } catch (error) {
    const found = error instanceof Unreadable && searchedImage(reader.another(), encoding, start);
    if (!found) throw error;
    return found;
  }
}

function readDicom(head: Buffer, probe: Probe, start: number, isInflated = false): Reading {
  const reader = new ElementReader(probe, head);
  const isBeyondMeta = (tag: number): boolean => tag >>> 16 !== META_GROUP;
  const meta = new DataSet(reader, reader.encodingAt(start), [start, probe.size], isBeyondMeta);
  const syntax = meta.text(Tag.transferSyntax) ?? '';
  if (DEFLATED.includes(syntax) && !isInflated) {
    const match = (content: Probe): Match =>
      matchOf(() => readDicom(readBuffer(content, 0, head.length), content, 0, true));
    const [offset, length] = [meta.end, probe.size - meta.end];
    return { members: () => [{ name: '', offset, length, stream: 'deflate', match }] };
  }
  return readPixels(readDataSet(reader, meta.end), reader.another(), probe, syntax);
}

function matchOf(read: () => Reading): Match {
  return { kind: 'volume', format: 'DICOM', read };
}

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

function startOfElements(head: Buffer): number | undefined {
  if (startsWith(head, MAGIC, PREAMBLE_BYTES)) return PREAMBLE_BYTES + MAGIC.length;
  if (startsWith(head, MAGIC)) return MAGIC.length;
  if (startsWithElements(head)) return 0;
  // Some writers leave the preamble blank and the signature out.
  const isBlank = head.subarray(0, PREAMBLE_BYTES).every((byte) => byte === 0);
  return isBlank && startsWithElements(head.subarray(PREAMBLE_BYTES)) ? PREAMBLE_BYTES : undefined;
}

export const recogniseDicom: Recogniser = (head, probe) => {
  const start = startOfElements(head);
  if (start === undefined) return undefined;
  return matchOf(() => readDicom(head, probe, start));
};
