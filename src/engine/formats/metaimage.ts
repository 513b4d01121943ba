import { rangeOf, type ByteSource } from '../layout/byte-source.js';
import { startsAs, wrapperNamed } from '../wrappers/registry.js';
import { readTextVolume } from './decimal-text.js';
import {
  MAX_TEXT_HEADER_BYTES,
  Unreadable,
  bounded,
  decimal,
  decimals,
  fieldsOf,
  inByteOrder,
  readBuffer,
  sampleType,
  zlibStream,
  type Match,
  type Reading,
  type Recogniser,
} from './reading.js';
import type { SidecarFormat } from './sidecar.js';
import { asSlice, sizesInFile, sliceFiles } from './slice-files.js';
import { readVolume, skipToData, volumeShape } from './volume.js';
import {
  PLAIN_VOLUME,
  arrayAxes,
  colourOf,
  componentAxis,
  geometryOf,
  type VolumeFacts,
} from './volume-facts.js';

const FIRST_FIELD =
  /^\s*(Object(Sub)?Type|NDims|Comment|DimSize|Element[A-Z]\w+|(Binary|Compressed)Data\w*|Offset|TransformMatrix|HeaderSize)\s*=/;
const OPENING_BYTES = 64;
/** This field ends the header. */
const LAST_FIELD = /^[ \t]*ElementDataFile[ \t]*=.*(\r?\n|$)/im;

const TYPES = new Map([
  ['CHAR', sampleType('signed', 8)],
  ['UCHAR', sampleType('unsigned', 8)],
  ['SHORT', sampleType('signed', 16)],
  ['USHORT', sampleType('unsigned', 16)],
  ['INT', sampleType('signed', 32)],
  ['UINT', sampleType('unsigned', 32)],
  ['LONG', sampleType('signed', 32)],
  ['ULONG', sampleType('unsigned', 32)],
  ['LONG_LONG', sampleType('signed', 64)],
  ['ULONG_LONG', sampleType('unsigned', 64)],
  ['FLOAT', sampleType('float', 32)],
  ['DOUBLE', sampleType('float', 64)],
]);

function factsOf(fields: Map<string, string>, sizes: number[], components: number): VolumeFacts {
  const numbers = (...names: string[]): number[] =>
    decimals(names.map((name) => fields.get(name)).find(Boolean));
  const steps = numbers('elementspacing', 'elementsize');
  const matrix = numbers('transformmatrix', 'orientation', 'rotation');
  const space = sizes.slice(0, 3).map((size, index) => ({
    size,
    step: steps[index] ?? NaN,
    vector: matrix.slice(index * sizes.length, (index + 1) * sizes.length),
  }));
  return {
    ...PLAIN_VOLUME,
    colour: colourOf(components),
    axes: [componentAxis(components), ...arrayAxes(sizes)],
    ...geometryOf(space, numbers('offset', 'position', 'origin'), [1, 1, 1]),
  };
}

/** The stream is zlib's or, as ITK also reads, gzip's. */
function readCompressed(fields: Map<string, string>, data: ByteSource, start: number): Reading {
  const skip = decimal(fields.get('headersize') ?? '0');
  const offset = skip > 0 ? bounded('header size', skip, 0) : start;
  const length = data.size - offset;
  const raw = new Map(fields).set('compresseddata', 'False').set('headersize', '0');
  const match = (content: ByteSource): Match => matchOf(() => readData(raw, content, 0));
  const stream = startsAs(wrapperNamed('gzip'), rangeOf(data, offset, length))
    ? ({ offset, length, stream: 'gzip' } as const)
    : zlibStream(offset, length);
  return { members: () => [{ name: '', ...stream, match }] };
}

function readData(fields: Map<string, string>, data: ByteSource, start: number): Reading {
  const isTrue = (name: string): boolean => /^[t1]/i.test(fields.get(name) ?? '');
  if (isTrue('compresseddata')) return readCompressed(fields, data, start);
  const typeName = fields.get('elementtype')?.toUpperCase() ?? '';
  const type = TYPES.get(typeName.replace(/^MET_|_ARRAY$/g, ''));
  if (!type) throw new Unreadable('Its element type has no model.');

  const bigEndian = isTrue('binarydatabyteordermsb') || isTrue('elementbyteordermsb');
  const components = decimal(fields.get('elementnumberofchannels') ?? '1');
  const sizes = decimals(fields.get('dimsize'));
  const [columns, rows = 1, ...depths] = sizes;
  const shape = volumeShape(inByteOrder(type, bigEndian), columns, rows, components);
  if (fields.has('binarydata') && !isTrue('binarydata'))
    return readTextVolume(data, start, shape, depths);
  // A header size counts from the start of the file, also where that holds this header.
  const skip = decimal(fields.get('headersize') ?? '0');
  return readVolume(data, {
    offset: skipToData(data, skip > 0 ? 0 : start, skip, { shape, depths }),
    shape,
    depths,
    facts: () => factsOf(fields, sizes, components),
  });
}

function matchOf(read: () => Reading): Match {
  return { kind: 'volume', format: 'MetaImage', read };
}

export const recogniseMetaImage: Recogniser = (head, probe) => {
  if (!FIRST_FIELD.test(head.toString('latin1', 0, OPENING_BYTES))) return undefined;
  const lastFieldIn = (bytes: Buffer): RegExpExecArray | null => {
    const found = LAST_FIELD.exec(bytes.toString('latin1'));
    return found?.[1] ? found : null;
  };
  const last = lastFieldIn(head) ?? lastFieldIn(readBuffer(probe, 0, MAX_TEXT_HEADER_BYTES));
  if (!last) return undefined;
  const end = last.index + last[0].length;
  const fields = fieldsOf(last.input.slice(0, end), '=');
  if (fields.get('elementdatafile')?.toUpperCase() !== 'LOCAL') return undefined;
  return matchOf(() => readData(fields, probe, end));
};

export const DETACHED_METAIMAGE: SidecarFormat = {
  name: 'MetaImage',
  extension: 'mhd',
  dataExtensions: ['raw', 'zraw'],
  parse(bytes, header) {
    const fields = fieldsOf(bytes.toString(), '=');
    const dataFile = fields.get('elementdatafile');
    if (!dataFile) return undefined;
    const sizes = decimals(fields.get('dimsize'));
    const slices = sliceFiles(dataFile, bytes.toString(), sizes.at(-1));
    if (slices) {
      const own = new Map(fields)
        .set('dimsize', sizesInFile(sizes, slices.length).join(' '))
        .set('offset', 'unknown');
      return {
        dataFiles: slices,
        match: (data, name = '') =>
          matchOf(() => asSlice(readData(own, data, 0), header, slices.indexOf(name))),
      };
    }
    return { dataFiles: [dataFile], match: (data) => matchOf(() => readData(fields, data, 0)) };
  },
};
