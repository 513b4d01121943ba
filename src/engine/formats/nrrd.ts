import type { ByteSource } from '../layout/byte-source.js';
import type { SampleType } from '../layout/shape.js';
import { contentNameOf } from '../wrappers/registry.js';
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
  startsWith,
  type Match,
  type Reading,
  type Recogniser,
} from './reading.js';
import type { SidecarFormat } from './sidecar.js';
import { asSlice, sizesInFile, sliceFiles } from './slice-files.js';
import { MAX_COMPONENTS, readVolume, skipToData, volumeShape } from './volume.js';
import {
  PLAIN_VOLUME,
  colourOf,
  geometryOf,
  millimetresIn,
  type Axis,
  type Direction,
  type VolumeFacts,
} from './volume-facts.js';

const MAGIC = /^(\xef\xbb\xbf)?NRRD000\d/;
const BLANK_LINE = /\r?\n\r?\n/;

const TYPES: [names: RegExp, sample: SampleType][] = [
  [/^(signed char|int8(_t)?)$/, sampleType('signed', 8)],
  [/^(uchar|unsigned char|uint8(_t)?)$/, sampleType('unsigned', 8)],
  [/^((signed )?short( int)?|int16(_t)?)$/, sampleType('signed', 16)],
  [/^(ushort|unsigned short( int)?|uint16(_t)?)$/, sampleType('unsigned', 16)],
  [/^((signed )?int|int32(_t)?)$/, sampleType('signed', 32)],
  [/^(uint|unsigned int|uint32(_t)?)$/, sampleType('unsigned', 32)],
  [/^(longlong|(signed )?long long( int)?|int64(_t)?)$/, sampleType('signed', 64)],
  [/^(ulonglong|unsigned long long( int)?|uint64(_t)?)$/, sampleType('unsigned', 64)],
  [/^float$/, sampleType('float', 32)],
  [/^double$/, sampleType('float', 64)],
];

const SPACES: [names: RegExp, signs: Direction][] = [
  [/^(left-posterior-superior|lps)/, [1, 1, 1]],
  [/^(left-anterior-superior|las)/, [1, -1, 1]],
  [/^(right-anterior-superior|ras)/, [-1, -1, 1]],
];

/** A field's value in lower case. A name of two words may also be written as one. */
type Header = (name: string) => string | undefined;

function lookUp(fields: Map<string, string>, name: string): string | undefined {
  return fields.get(name) ?? fields.get(name.replace(' ', ''));
}

/** Lines with `:=` are the writer's own notes, not fields. */
function parseFields(text: string): Map<string, string> {
  return fieldsOf(text.replace(/^[^:\r\n]*:=.*$/gm, ''), ':');
}

function vectorIn(text = ''): number[] {
  return text.startsWith('(') ? text.slice(1, -1).split(',').map(decimal) : [];
}

/** An axis is space if it has a direction or, where none has one, if its kind allows. */
function kindOf(
  kind: string | undefined,
  direction: string | undefined,
  size: number,
): Axis['kind'] {
  const isUnknown = kind === undefined || kind === '???';
  if (direction ? direction !== 'none' : isUnknown || kind === 'domain' || kind === 'space') {
    return 'space';
  }
  return colourOf(size) === 'rgb' && (isUnknown || /^(rgba?|[34])-color$/.test(kind))
    ? 'colour'
    : 'other';
}

function factsOf(header: Header, sizes: number[]): VolumeFacts {
  const directions = header('space directions')?.match(/\([^()]*\)|none/g) ?? [];
  const kinds = header('kinds')?.split(/\s+/) ?? [];
  const spacings = decimals(header('spacings'));
  const statedUnit = /"([^"]+)"/.exec(header('space units') ?? header('units') ?? '')?.[1];
  const unit = millimetresIn(statedUnit ?? 'mm');
  const axes = sizes.map((size, index) => {
    const vector = vectorIn(directions[index]).slice(0, 3);
    const step = (spacings[index] || Math.hypot(...vector)) * unit;
    return { size, kind: kindOf(kinds[index], directions[index], size), vector, step };
  });
  const [first] = axes;
  if (first && startsWithComponents(header, sizes) && colourOf(first.size) === 'rgb') {
    // ITK calls the colours of a pixel a vector.
    const isBytes = /char|int8/.test(header('type') ?? '');
    if (first.kind === 'space' || (kinds[0] === 'vector' && isBytes)) first.kind = 'colour';
  }
  const signs = SPACES.find(([names]) => names.test(header('space') ?? ''))?.[1];
  const origin = vectorIn(header('space origin')).map((value) => value * unit);
  return {
    ...PLAIN_VOLUME,
    colour: axes.some(({ kind }) => kind === 'colour') ? 'rgb' : 'grey',
    axes: axes.map(({ size, kind }) => ({ size, kind })),
    ...geometryOf(axes.filter(({ kind }) => kind === 'space').slice(0, 3), origin, signs),
  };
}

/** Whether the fastest axis runs through a pixel's components, and not through space. */
function startsWithComponents(header: Header, [size = 0, ...others]: number[]): boolean {
  if (others.length < 2 || size > MAX_COMPONENTS) return false;
  const [directions, kinds] = [header('space directions'), header('kinds')];
  if (directions) return directions.startsWith('none');
  return kinds ? !/^(domain|space|time)/.test(kinds) : colourOf(size) === 'rgb';
}

function skipLines(data: ByteSource, start: number, count: number): number {
  if (count === 0) return start;
  const text = readBuffer(data, start, MAX_TEXT_HEADER_BYTES);
  let end = 0;
  for (let line = 0; line < count; line++) {
    end = text.indexOf('\n', end) + 1;
    if (end === 0) throw new Unreadable('It has fewer lines than its header skips.');
  }
  return start + end;
}

/** Lines are skipped before the stream, and bytes inside it. */
function readGzipped(fields: Map<string, string>, data: ByteSource, start: number): Reading {
  const lines = bounded('line skip', decimal(lookUp(fields, 'line skip') ?? '0'), 0);
  const offset = skipLines(data, start, lines);
  const raw = new Map(fields).set('encoding', 'raw').set('line skip', '0');
  const match = (content: ByteSource): Match => matchOf(() => readData(raw, content, 0));
  const length = data.size - offset;
  return { members: () => [{ name: '', offset, length, stream: 'gzip', match }] };
}

function readData(fields: Map<string, string>, data: ByteSource, start: number): Reading {
  const header: Header = (name) => lookUp(fields, name)?.toLowerCase();
  const encoding = header('encoding') ?? '';
  if (encoding.startsWith('gz')) return readGzipped(fields, data, start);
  if (encoding.startsWith('bz')) throw new Unreadable('Its pixels are compressed with bzip2.');
  if (encoding === 'hex') throw new Unreadable('Its pixels are written as hexadecimal text.');
  const isText = /^(ascii|te?xt)$/.test(encoding);
  const type = TYPES.find(([names]) => names.test(header('type') ?? ''))?.[1];
  if (!type) throw new Unreadable('Its type has no model.');
  if (encoding !== 'raw' && !isText) throw new Unreadable('Its encoding is unknown.');

  const sizes = decimals(header('sizes'));
  const firstAxis = startsWithComponents(header, sizes) ? 1 : 0;
  const components = firstAxis ? (sizes[0] ?? 1) : 1;
  const [columns, rows = 1, ...depths] = sizes.slice(firstAxis);
  const shape = volumeShape(
    inByteOrder(type, header('endian') === 'big'),
    columns,
    rows,
    components,
  );

  const afterLines = skipLines(
    data,
    start,
    bounded('line skip', decimal(header('line skip') ?? '0'), 0),
  );
  if (isText) return readTextVolume(data, afterLines, shape, depths);
  const offset = skipToData(data, afterLines, decimal(header('byte skip') ?? '0'), {
    shape,
    depths,
  });
  return readVolume(data, {
    offset,
    shape,
    depths,
    facts: () => factsOf(header, sizes),
  });
}

function matchOf(read: () => Reading): Match {
  return { kind: 'volume', format: 'NRRD', read };
}

export const recogniseNrrd: Recogniser = (head, probe) => {
  if (!startsWith(head, 'NRRD000')) return undefined;
  return matchOf(() => {
    const whole = BLANK_LINE.test(head.toString('latin1'))
      ? head
      : readBuffer(probe, 0, MAX_TEXT_HEADER_BYTES);
    const text = whole.toString('latin1');
    const end = BLANK_LINE.exec(text);
    const fields = parseFields(text.slice(0, end?.index));
    if (lookUp(fields, 'data file')) return { kind: 'other', format: 'NRRD header' };
    if (!end) throw new Unreadable('Its header has no end.');
    return readData(fields, probe, end.index + end[0].length);
  });
};

/** Detached gzip data is offered as its content, which is raw. Skipped lines lie outside that. */
function detachedFields(fields: Map<string, string>): Map<string, string> {
  const isInflated =
    /^gz/i.test(fields.get('encoding') ?? '') && !decimal(lookUp(fields, 'line skip'));
  return isInflated ? new Map(fields).set('encoding', 'raw') : fields;
}

export const DETACHED_NRRD: SidecarFormat = {
  name: 'NRRD',
  extension: 'nhdr',
  dataExtensions: ['raw'],
  parse(bytes, header) {
    const fields = parseFields(bytes.toString());
    const dataFile = lookUp(fields, 'data file');
    if (!MAGIC.test(bytes.toString('latin1')) || !dataFile) return undefined;
    const slices = sliceFiles(dataFile, bytes.toString());
    if (slices) {
      const own = new Map(fields)
        .set('sizes', sizesInFile(decimals(fields.get('sizes')), slices.length).join(' '))
        .set('space origin', '');
      return {
        dataFiles: slices,
        match: (data, name = '') =>
          matchOf(() => asSlice(readData(own, data, 0), header, slices.indexOf(name))),
      };
    }
    return {
      dataFiles: [dataFile, contentNameOf(dataFile)],
      match: (data) => matchOf(() => readData(detachedFields(fields), data, 0)),
    };
  },
};
