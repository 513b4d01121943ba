/** Small files of each recognised format, written from the formats' specifications. */
import { deflateSync } from 'node:zlib';
import type { Probe } from '../../src/engine/layout/byte-source.js';
import {
  dicomFile,
  type DicomElement,
  type TransferSyntax,
} from '../../src/engine/samples/dicom-file.js';
import { edfFile, type EdfContents } from '../../src/engine/samples/edf-file.js';

export type Files = Record<string, string | Uint8Array>;

/** The files of one folder, held in memory. */
export function folderOf(files: Files, onRead = (_name: string, _length: number) => {}) {
  const names = Object.keys(files);
  const nearby = (other: string) => (Object.hasOwn(files, other) ? probe(other) : undefined);
  const probe = (name: string): Probe => {
    const bytes = Buffer.from(files[name]);
    return {
      name,
      folder: 'folder',
      size: bytes.length,
      read(offset, length) {
        onRead(name, length);
        return bytes.subarray(offset, offset + length);
      },
      siblings: () => names,
      sibling: nearby,
      nearby,
    };
  };
  return probe;
}

export function bytesOf(array: ArrayBufferView) {
  return Buffer.from(array.buffer, array.byteOffset, array.byteLength);
}

export function ramp(length: number, valueAt = (index: number) => index) {
  return Array.from({ length }, (_, index) => valueAt(index));
}

/** A copy with some bytes, or Latin-1 text, written over it. */
export function patched(file: Buffer, offset: number, bytes: string | number[]) {
  const copy = Buffer.from(file);
  copy.set(typeof bytes === 'string' ? Buffer.from(bytes, 'latin1') : bytes, offset);
  return copy;
}

/** Cz at 100 Hz, whose nth sample is n / 10 uV, and Temp at 2 Hz, whose nth is 30 + n degrees. */
export function smallEdf({ onsets = ramp(10), ...rest }: Partial<EdfContents> = {}) {
  return edfFile({
    signals: [
      {
        label: 'Cz',
        unit: 'uV',
        physical: [-3000, 3000],
        digital: [-30000, 30000],
        samplesPerRecord: 100,
        values: ramp(100 * onsets.length),
      },
      {
        label: 'Temp',
        unit: 'degC',
        physical: [30, 130],
        digital: [0, 100],
        samplesPerRecord: 2,
        values: ramp(2 * onsets.length),
      },
    ],
    recordSeconds: 1,
    onsets,
    bits: 16,
    ...rest,
  });
}
export const SMALL_EDF = { header: 1024, recordSamples: 118 };

/** A CT slice of 4 columns and 3 rows, whose nth pixel is 2n - 1000 HU. */
export function ctElements(...overrides: DicomElement[]): DicomElement[] {
  const elements: DicomElement[] = [
    [0x0008_0008, 'CS', 'ORIGINAL\\PRIMARY'],
    [0x0008_0060, 'CS', 'CT'],
    [0x0010_0010, 'PN', 'Secret^Name'],
    [0x0020_000e, 'UI', '2.25.7'],
    [0x0020_0032, 'DS', '0\\0\\0'],
    [0x0020_0037, 'DS', '1\\0\\0\\0\\1\\0'],
    [0x0028_0002, 'US', 1],
    [0x0028_0010, 'US', 3],
    [0x0028_0011, 'US', 4],
    [0x0028_0030, 'DS', '0.5\\0.75'],
    [0x0028_0100, 'US', 16],
    [0x0028_1052, 'DS', '-1000'],
    [0x0028_1053, 'DS', '2'],
    [0x7fe0_0010, 'OW', bytesOf(Uint16Array.from(ramp(12)))],
    ...overrides,
  ];
  return [...new Map(elements.map((element) => [element[0], element])).values()];
}

export function smallDicom(overrides: DicomElement[] = [], syntax: TransferSyntax = 'explicit') {
  return dicomFile(ctElements(...overrides), syntax);
}

const AXIS_FIELDS = {
  1: {
    bytes: 348,
    magic: 344,
    type: 70,
    dims: 40,
    steps: 76,
    offset: 108,
    slope: 112,
    sform: 254,
    rows: 280,
  },
  2: {
    bytes: 540,
    magic: 4,
    type: 12,
    dims: 16,
    steps: 104,
    offset: 168,
    slope: 176,
    sform: 348,
    rows: 400,
  },
};

/** A NIfTI or Analyze header with its extension flag; the voxels of a single file follow it. */
export function niftiHeader({
  version = 1 as 1 | 2,
  magic = `n+${version}`,
  sizes = [4, 3, 2],
  type = 4,
  bigEndian = false,
  slope = 0,
  matrix = [] as number[],
} = {}) {
  const at = AXIS_FIELDS[version];
  const header = Buffer.alloc(at.bytes + 4);
  const view = new DataView(header.buffer, header.byteOffset);
  const little = !bigEndian;
  const reals = (offset: number, values: number[]) =>
    values.forEach((value, index) =>
      version === 1
        ? view.setFloat32(offset + 4 * index, value, little)
        : view.setFloat64(offset + 8 * index, value, little),
    );
  view.setInt32(0, at.bytes, little);
  header.write(magic, at.magic);
  view.setInt16(at.type, type, little);
  reals(at.steps, [1, 2, 3, 4]);
  reals(at.slope, [slope, -5]);
  reals(at.rows, matrix);
  const offset = magic.includes('+') ? header.length : 0;
  const dims = [sizes.length, ...sizes];
  if (version === 1) {
    dims.forEach((size, index) => view.setInt16(at.dims + 2 * index, size, little));
    view.setFloat32(at.offset, offset, little);
    view.setInt16(at.sform, Math.sign(matrix.length), little);
  } else {
    dims.forEach((size, index) => view.setBigInt64(at.dims + 8 * index, BigInt(size), little));
    view.setBigInt64(at.offset, BigInt(offset), little);
    view.setInt32(at.sform, Math.sign(matrix.length), little);
  }
  return header;
}

export const VOXELS = bytesOf(Int16Array.from(ramp(24)));

export type TiffTags = Record<number, number[]>;

/** A TIFF whose pixels come first, at offset 16, then a directory for each page. */
export function tiffFile(
  pixels: Uint8Array,
  pages: TiffTags[],
  { bigEndian = false, big = false } = {},
) {
  const wide = big ? 8 : 4;
  const number = (value: number, width: number) => {
    const bytes = Buffer.alloc(width);
    bytes.writeUIntLE(value, 0, Math.min(width, 6));
    return bigEndian ? bytes.reverse() : bytes;
  };
  const magic = [Buffer.from(bigEndian ? 'MM' : 'II'), number(big ? 43 : 42, 2)];
  let file = Buffer.concat([Buffer.concat([...magic, number(8, 2)], 16), pixels]);
  let link = wide;
  for (const tags of pages) {
    const entries = Object.entries(tags).map(([tag, values]) => {
      const data = Buffer.concat(values.map((value) => number(value, 4)));
      const slot = data.length <= wide ? Buffer.concat([data], wide) : number(file.length, wide);
      file = Buffer.concat([file, data]);
      return Buffer.concat([
        number(Number(tag), 2),
        number(4, 2),
        number(values.length, wide),
        slot,
      ]);
    });
    file.set(number(file.length, wide), link);
    file = Buffer.concat([file, number(entries.length, big ? 8 : 2), ...entries, number(0, wide)]);
    link = file.length - wide;
  }
  return file;
}

/** A page of 4 columns and 3 rows of 16 bits. */
export function tiffPage(offset: number, overrides: TiffTags = {}): TiffTags {
  return { 256: [4], 257: [3], 258: [16], 262: [1], 273: [offset], ...overrides };
}

type MatValue = number | bigint | string | Record<string, unknown>[];

function matElement(type: number, data: Uint8Array) {
  if (data.length > 0 && data.length <= 4) {
    return Buffer.concat([bytesOf(Uint16Array.of(type, data.length)), data], 8);
  }
  const tag = bytesOf(Uint32Array.of(type, data.length));
  return Buffer.concat([tag, data], 8 + Math.ceil(data.length / 8) * 8);
}

function matArray(name: string, value: MatValue): Buffer {
  const array = (kind: number, count: number, ...contents: Buffer[]) => {
    const flags = matElement(6, bytesOf(Uint32Array.of(kind, 0)));
    const sizes = matElement(5, bytesOf(Int32Array.of(1, count)));
    return matElement(
      14,
      Buffer.concat([flags, sizes, matElement(1, Buffer.from(name)), ...contents]),
    );
  };
  if (typeof value === 'number') return array(6, 1, matElement(9, bytesOf(Float64Array.of(value))));
  if (typeof value === 'bigint')
    return array(14, 1, matElement(12, bytesOf(BigInt64Array.of(value))));
  if (typeof value === 'string')
    return array(4, value.length, matElement(4, Buffer.from(value, 'utf16le')));
  const names = Object.keys(value[0]).map((field) => field.padEnd(16, '\0'));
  const fields = value.flatMap((member) =>
    Object.values(member).map((field) => matArray('', field as MatValue)),
  );
  return array(
    2,
    value.length,
    matElement(5, bytesOf(Int32Array.of(16))),
    matElement(1, Buffer.from(names.join(''))),
    ...fields,
  );
}

export function matFile(variables: Record<string, MatValue>, compressed = false) {
  const elements = Object.entries(variables).map(([name, value]) => {
    if (!compressed) return matArray(name, value);
    const data = deflateSync(matArray(name, value));
    return Buffer.concat([bytesOf(Uint32Array.of(15, data.length)), data]);
  });
  return Buffer.concat([Buffer.from(`${'MATLAB 5.0 MAT-file'.padEnd(124)}\0\x01IM`), ...elements]);
}

export const EEGLAB_DATASET = {
  subject: 'Secret Name',
  nbchan: 2,
  srate: 250,
  chanlocs: [
    { theta: 0, labels: 'Fz' },
    { theta: 1, labels: 'FCz' },
  ],
};

export function brainVisionHeader(overrides: Record<string, string> = {}) {
  const common = {
    Codepage: 'UTF-8',
    DataFile: 'run.eeg',
    DataFormat: 'BINARY',
    DataOrientation: 'MULTIPLEXED',
    NumberOfChannels: '2',
    SamplingInterval: '2000',
  };
  const { BinaryFormat = 'INT_16', ...rest } = { ...common, ...overrides };
  return [
    'Brain Vision Data Exchange Header File Version 1.0',
    '[Common Infos]',
    '; Data orientation: VECTORIZED=ch1,pt1, ch1,pt2...',
    ...Object.entries(rest).map((pair) => pair.join('=')),
    '[Binary Infos]',
    `BinaryFormat=${BinaryFormat}`,
    '[Coordinates]',
    'Ch1=1,-90,-72',
    '[Channel Infos]',
    'Ch1=Fp1\\1a,,0.5,µV',
    'Ch2=EMG#2,,,mV',
    '',
  ].join('\n');
}

export function wfdbHeader(format: string | number = 16) {
  return [
    '# A comment may come first',
    'rec 3 360/720 12',
    `rec.dat ${format} 100(10)/uV 12 0 0 0 0 lead I`,
    `rec.dat ${format} 0 12 20`,
    'other.xyz 16',
    '',
  ].join('\n');
}

export function nrrdHeader(overrides: Record<string, string> = {}) {
  const fields = {
    type: 'short',
    dimension: '3',
    sizes: '4 3 2',
    space: 'right-anterior-superior',
    'space directions': '(2,0,0) (0,3,0) (0,0,4)',
    endian: 'little',
    encoding: 'raw',
    ...overrides,
  };
  const lines = Object.entries(fields).map((pair) => pair.join(': '));
  return ['NRRD0004', '# sizes: 9 9', 'type:=a note', ...lines, '', ''].join('\n');
}

export function metaImageHeader({
  ElementDataFile = 'LOCAL',
  ...overrides
}: Record<string, string> = {}) {
  const fields = {
    ObjectType: 'Image',
    NDims: '3',
    TransformMatrix: '-1 0 0 0 -1 0 0 0 1',
    ElementSpacing: '2 3 4',
    DimSize: '4 3 2',
    ElementType: 'MET_SHORT',
    ...overrides,
    ElementDataFile,
  };
  return Object.entries(fields)
    .map((pair) => `${pair.join(' = ')}\n`)
    .join('');
}

export function joined(...parts: (string | Uint8Array)[]) {
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}
