import { constants, gunzipSync } from 'node:zlib';
import { NIFTI1, NIFTI2 } from 'nifti-reader-js';
import { product } from '../layout/box.js';
import type { ByteSource, Probe } from '../layout/byte-source.js';
import type { SampleType } from '../layout/shape.js';
import {
  Unreadable,
  bounded,
  inByteOrder,
  readBuffer,
  sampleType,
  startsWith,
  unlessUnreadable,
  type Match,
  type Reading,
  type Recogniser,
} from './reading.js';
import { UNSCALED, scaleOf } from './scale.js';
import { splitName, type SidecarFormat } from './sidecar.js';
import { readVolume, volumeShape } from './volume.js';
import {
  arrayAxes,
  colourOf,
  componentAxis,
  geometryOf,
  type Direction,
  type Geometry,
} from './volume-facts.js';

type Header = NIFTI1 | NIFTI2;

/** NIfTI-1 kept the size and the main fields of the Analyze 7.5 header. */
const VERSIONS = [
  {
    format: 'NIfTI-1',
    bytes: 348,
    magicAt: 344,
    dimensionsAt: 40,
    sformAt: 280,
    whole: 'n+1\0',
    pair: 'ni1\0',
    Parser: NIFTI1,
  },
  {
    format: 'NIfTI-2',
    bytes: 540,
    magicAt: 4,
    dimensionsAt: 16,
    sformAt: 400,
    whole: 'n+2\0',
    pair: 'ni2\0',
    Parser: NIFTI2,
  },
] as const;
type Version = (typeof VERSIONS)[number];

const EXTENSION_FLAG_BYTES = 4;
const MAX_DIMENSIONS = 7;
const GLMIN_AT = 144;
const HEADER_STREAM_BYTES = 2048;
/** Old writers leave the type unknown, and state only the bits in a voxel. */
const TYPES_BY_BITS: Partial<Record<number, number>> = { 8: 2, 16: 4, 24: 128, 32: 16, 64: 64 };
const OTHER_TYPES: Partial<Record<number, string>> = {
  1: 'single bits',
  1536: '128-bit floats',
  2048: 'pairs of 128-bit floats',
};
/** NIfTI's axes point to the right, the front and the head. */
const FROM_RAS: Direction = [-1, -1, 1];
/** Analyze stores a slice from the patient's right to the left, and from the back to the front. */
const ANALYZE_VECTORS = [
  [-1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
/** By the low three bits of `xyzt_units`. Readers take a unit that is not stated for millimetres. */
const UNIT_MILLIMETRES = [1, 1000, 1, 1e-3];

const DATA_TYPES = new Map<number, [sample: SampleType, components: number]>([
  [2, [sampleType('unsigned', 8), 1]],
  [4, [sampleType('signed', 16), 1]],
  [8, [sampleType('signed', 32), 1]],
  [16, [sampleType('float', 32), 1]],
  [32, [sampleType('float', 32), 2]],
  [64, [sampleType('float', 64), 1]],
  [128, [sampleType('unsigned', 8), 3]],
  [256, [sampleType('signed', 8), 1]],
  [512, [sampleType('unsigned', 16), 1]],
  [768, [sampleType('unsigned', 32), 1]],
  [1024, [sampleType('signed', 64), 1]],
  [1280, [sampleType('unsigned', 64), 1]],
  [1792, [sampleType('float', 64), 2]],
  [2304, [sampleType('unsigned', 8), 4]],
]);

function statesSize(head: Buffer, { bytes }: Version): boolean {
  return [head.readInt32LE(), head.readInt32BE()].includes(bytes);
}

function versionOf(head: Buffer): Version | undefined {
  return VERSIONS.find(
    (version) =>
      head.length >= version.bytes &&
      (statesSize(head, version) ||
        [version.whole, version.pair].some((magic) => startsWith(head, magic, version.magicAt))),
  );
}

function sformIn(view: DataView, { littleEndian }: Header, version: Version): number[][] {
  const realAt = (index: number): number =>
    version.Parser === NIFTI1
      ? view.getFloat32(version.sformAt + 4 * index, littleEndian)
      : view.getFloat64(version.sformAt + 8 * index, littleEndian);
  return [0, 1, 2].map((row) => [0, 1, 2, 3].map((column) => realAt(4 * row + column)));
}

/** FreeSurfer puts a length that does not fit 15 bits in `glmin`, and other writers use the 16th. */
function mendSizes(header: Header, view: DataView): void {
  const long = header.dims[1] === -1 && view.getInt32(GLMIN_AT, header.littleEndian);
  header.dims = header.dims.map((size, axis) => (axis === 1 && long) || size & 0xffff);
}

function parse(head: Buffer, version: Version): Header {
  // With the extension flag left at zero, the library follows no length that the file claims.
  const bytes = new Uint8Array(version.bytes + EXTENSION_FLAG_BYTES);
  bytes.set(head.subarray(0, version.bytes));
  // nibabel mends a wrong size, and tells the byte order by the count of dimensions.
  if (!statesSize(head, version))
    new DataView(bytes.buffer).setInt32(0, version.bytes, head[version.dimensionsAt] !== 0);
  const header = new version.Parser();
  header.readHeader(bytes.buffer);
  // Where both are set, the library may put the qform in the sform's place. nibabel and FSL do not.
  if (header.sform_code > 0) header.affine = sformIn(new DataView(bytes.buffer), header, version);
  if (version.Parser === NIFTI1) mendSizes(header, new DataView(bytes.buffer));
  return header;
}

function geometryIn(
  header: Header,
  sizes: number[],
  isPlaced: boolean,
  isNifti: boolean,
): Geometry {
  const unit = (isNifti && UNIT_MILLIMETRES[header.xyzt_units & 7]) || 1;
  const matrix = header.sform_code > 0 ? header.affine : header.getQformMat();
  const column = (index: number): number[] =>
    matrix.slice(0, 3).map((row) => (row[index] ?? NaN) * unit);
  const space = ANALYZE_VECTORS.map((vector, index) => ({
    size: sizes[index] ?? 1,
    vector: isPlaced ? column(index) : vector,
    step: isPlaced ? Math.hypot(...column(index)) : (header.pixDims[index + 1] ?? NaN) * unit,
  }));
  return geometryOf(space, isPlaced ? column(3) : [], FROM_RAS);
}

function readImage(header: Header, image: ByteSource, offset: number, isNifti: boolean): Reading {
  const code = header.datatypeCode || (TYPES_BY_BITS[header.numBitsPerVoxel] ?? 0);
  const [sample, components] = DATA_TYPES.get(code) ?? [];
  if (!sample || !components)
    throw new Unreadable(
      `Its data type has no model${OTHER_TYPES[code] ? `: ${OTHER_TYPES[code]}` : ''}.`,
    );
  const dimensions = bounded('dimension count', header.dims[0], 1, MAX_DIMENSIONS);
  const sizes = header.dims.slice(1, dimensions + 1).map((size) => size || 1);
  // CIFTI matrices and single slices along another axis have axes of one voxel in front.
  const [columns = 1, rows = 1, ...depths] = sizes.filter((size) => size !== 1);
  const isSpatial = sizes.slice(0, 3).filter((size) => size > 1).length > 1;
  const isPlaced = isNifti && (header.sform_code > 0 || header.qform_code > 0);
  const colour = colourOf(components);
  // A header that was split off a whole file may still state the offset that it had there.
  const isBare = image.size * 8 === product(sizes) * components * sample.bits;
  return readVolume(image, {
    offset: isBare ? 0 : Math.trunc(offset),
    shape: volumeShape(inByteOrder(sample, !header.littleEndian), columns, rows, components),
    depths,
    facts: () => ({
      kind: 'volume',
      scale: colour === 'rgb' ? UNSCALED : scaleOf(header.scl_slope, header.scl_inter, ''),
      colour,
      planes: 1,
      axes: [
        componentAxis(components),
        ...arrayAxes(isSpatial ? sizes : [columns, rows, ...depths]),
      ],
      ...(isSpatial && geometryIn(header, sizes, isPlaced, isNifti)),
      directionsAssumed: !isPlaced,
    }),
  });
}

/** FSL and nibabel gzip both files of a pair. */
function matchGzippedPair(image: Probe): Match | undefined {
  const { stem, extension } = splitName(image.name);
  const header =
    extension === 'img' &&
    unlessUnreadable(() => image.sibling(`${image.name.slice(0, stem.length)}.hdr.gz`));
  if (!header) return undefined;
  const inflate = (): Buffer =>
    gunzipSync(readBuffer(header, 0, HEADER_STREAM_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
  const match = ANALYZE.parse(unlessUnreadable(inflate) ?? Buffer.alloc(0), header)?.match(image);
  return match && { ...match, headerFile: header.name };
}

export const recogniseNifti: Recogniser = (head, probe) => {
  const version = versionOf(head);
  if (!version) return matchGzippedPair(probe);
  // nibabel goes by the name, where the signature is that of a pair or is missing.
  const isNamed = splitName(probe.name).extension === 'nii';
  if (!isNamed && !startsWith(head, version.whole, version.magicAt)) return undefined;
  if (
    probe.size <= version.bytes + EXTENSION_FLAG_BYTES &&
    splitName(probe.name).extension === 'hdr'
  )
    return undefined;
  const read = (): Reading => {
    const header = parse(head, version);
    const earliest = version.bytes + EXTENSION_FLAG_BYTES;
    return readImage(header, probe, Math.max(header.vox_offset || 0, earliest), true);
  };
  return { kind: 'volume', format: version.format, read };
};

/** An `.img` beside its `.hdr`: Analyze 7.5, or NIfTI in two files. */
export const ANALYZE: SidecarFormat = {
  name: 'Analyze',
  extension: 'hdr',
  dataExtensions: ['img'],
  parse(bytes) {
    const version = versionOf(bytes);
    if (!version) return undefined;
    const isNifti = startsWith(bytes, version.pair, version.magicAt);
    const match = (image: ByteSource): Match => ({
      kind: 'volume',
      format: isNifti ? version.format : 'Analyze',
      read() {
        const header = parse(bytes, version);
        return readImage(header, image, header.vox_offset, isNifti);
      },
    });
    return { dataFiles: [], match };
  },
};
