import type { Probe } from '../../layout/byte-source.js';
import { unitBytes, type SampleType } from '../../layout/shape.js';
import { unpackedBits } from '../../wrappers/packing/filters.js';
import { matchMultipart } from '../multipart.js';
import {
  Unreadable,
  bounded,
  readBuffer,
  sampleType,
  startsWith,
  type Match,
  type Reading,
  type Recogniser,
} from '../reading.js';
import { readVolume, volumeShape } from '../volume.js';
import type { VolumeFacts } from '../volume-facts.js';
import { DataSet, ElementReader } from './elements.js';
import { holdsItems, isCompression, readEncapsulated, requireUnwrappable } from './encapsulated.js';
import { factsOf, seriesOf } from './facts.js';
import { packingOf, readPacked } from './packed.js';
import { searchedImage } from './search.js';
import { MAGIC, META_GROUP, startOfElements } from './start.js';
import { Tag } from './tags.js';
import { readWaveforms } from './waveforms.js';

const DICOM_NAME = /\.(dcm|dicom|ima)$/i;
const ZIP_MAGIC = 'PK';
const ROWS_TAG = '\x28\0\x10\0';
const MAX_PACKED_BITS = 32;
/** The second is that of JPIP, whose files hold no pixels. */
const DEFLATED = ['1.2.840.10008.1.2.1.99', '1.2.840.10008.1.2.4.95'];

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

/** A file that is named like DICOM may have stray bytes, or another program's header, before its elements. */
function matchDisplaced(head: Buffer, probe: Probe): Match | undefined {
  if (!DICOM_NAME.test(probe.name) || startsWith(head, ZIP_MAGIC)) return undefined;
  const signature = head.indexOf(`${MAGIC}\x02\0`);
  if (signature >= 0) return matchOf(() => readDicom(head, probe, signature + MAGIC.length));
  const reader = new ElementReader(probe, head);
  const tags =
    head.includes(ROWS_TAG) && searchedImage(reader, { explicit: true, bigEndian: false }, 0);
  return tags ? matchOf(() => readPixels(tags, reader, probe)) : undefined;
}

export const recogniseDicom: Recogniser = (head, probe) => {
  const start = startOfElements(head);
  return start === undefined
    ? (matchMultipart(head, probe) ?? matchDisplaced(head, probe))
    : matchOf(() => readDicom(head, probe, start));
};
