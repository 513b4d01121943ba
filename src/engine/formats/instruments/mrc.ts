// MRC and CCP4: micrographs, tomograms and density maps.
import { product } from '../../layout/box.js';
import type { ByteSource } from '../../layout/byte-source.js';
import type { SampleType } from '../../layout/shape.js';
import {
  Unreadable,
  bounded,
  inByteOrder,
  sampleType,
  startsWith,
  type Reading,
  type Recogniser,
} from '../reading.js';
import { splitName } from '../sidecar.js';
import { MAX_SIDE, readVolume, volumeShape } from '../volume.js';
import {
  PLAIN_VOLUME,
  arrayAxes,
  colourOf,
  componentAxis,
  geometryOf,
  type VolumeFacts,
} from '../volume-facts.js';

const HEADER_BYTES = 1024;
const At = {
  ...{ sizes: 0, mode: 12, intervals: 28, cell: 40, axes: 64, greatest: 80, spaceGroup: 88 },
  ...{ extendedBytes: 92, imodStamp: 152, imodFlags: 156, signature: 208, machine: 212 },
} as const;
const EXTENSIONS = ['mrc', 'mrcs', 'map', 'ccp4', 'rec', 'st', 'ali', 'preali'];
const BIG_ENDIAN_MACHINE = 0x11;
const IMOD_STAMP = 1_146_047_817;
const IMOD_SIGNED_BYTES = 1;
/** From this space group on, a file is a stack of volumes. */
const FIRST_VOLUME_STACK = 401;
const ANGSTROM_MM = 1e-7;

const [BYTES, NIBBLES] = [0, 101];
const MODES = new Map<number, [sample: SampleType, components: number]>([
  [BYTES, [sampleType('signed', 8), 1]],
  [1, [sampleType('signed', 16), 1]],
  [2, [sampleType('float', 32), 1]],
  [3, [sampleType('signed', 16), 2]],
  [4, [sampleType('float', 32), 2]],
  [6, [sampleType('unsigned', 16), 1]],
  [7, [sampleType('signed', 32), 1]],
  [12, [sampleType('float', 16), 1]],
  [16, [sampleType('unsigned', 8), 3]],
  [NIBBLES, [sampleType('unsigned', 8), 1]],
]);

class Header {
  constructor(
    private readonly bytes: Buffer,
    readonly bigEndian: boolean,
  ) {}

  integer(at: number): number {
    return this.bigEndian ? this.bytes.readInt32BE(at) : this.bytes.readInt32LE(at);
  }

  float(at: number): number {
    return this.bigEndian ? this.bytes.readFloatBE(at) : this.bytes.readFloatLE(at);
  }

  triple(at: number): number[] {
    return [0, 1, 2].map((index) => this.integer(at + 4 * index));
  }

  /** Whether columns, rows and sections each lie along an axis of their own. */
  get hasAxes(): boolean {
    return this.triple(At.axes).toSorted().join() === '1,2,3';
  }

  get hasSizes(): boolean {
    const [columns = 0, rows = 0, sections = 0] = this.triple(At.sizes);
    return Math.min(columns, rows, sections) > 0 && Math.max(columns, rows) <= MAX_SIDE;
  }

  /** The size that it implies; NaN for an unknown mode. */
  get fileBytes(): number {
    const [sample, components = NaN] = MODES.get(this.integer(At.mode)) ?? [];
    const bits = product(this.triple(At.sizes)) * components * (sample?.bits ?? NaN);
    return HEADER_BYTES + this.integer(At.extendedBytes) + bits / 8;
  }
}

/** The machine stamp is often blank or wrong, so it only settles a tie. */
function headerOf(head: Buffer, size: number): Header {
  const isStampedBig = head[At.machine] === BIG_ENDIAN_MACHINE;
  const [stamped, other] = [new Header(head, isStampedBig), new Header(head, !isStampedBig)];
  const scoreOf = (one: Header): number =>
    Number(one.hasSizes) +
    Number(one.fileBytes === size) +
    Number(MODES.has(one.integer(At.mode))) +
    Number(one.hasAxes);
  return scoreOf(other) > scoreOf(stamped) ? other : stamped;
}

/** The standard has signed bytes. IMOD says which it wrote, and other programs' ranges show it. */
function areBytesUnsigned(header: Header): boolean {
  if (header.integer(At.imodStamp) !== IMOD_STAMP) return header.float(At.greatest) > 127;
  return (header.integer(At.imodFlags) & IMOD_SIGNED_BYTES) === 0;
}

function factsOf(header: Header, sizes: number[], components: number): VolumeFacts {
  const axes = header.hasAxes ? header.triple(At.axes) : [1, 2, 3];
  const intervals = header.triple(At.intervals);
  const space = axes.map((axis, at) => ({
    size: sizes[at] ?? 1,
    step: (ANGSTROM_MM * header.float(At.cell + 4 * (axis - 1))) / (intervals[axis - 1] ?? NaN),
  }));
  return {
    ...PLAIN_VOLUME,
    colour: colourOf(components),
    axes: [componentAxis(components), ...arrayAxes(sizes)],
    ...geometryOf(space, []),
  };
}

function readMrc(header: Header, source: ByteSource): Reading {
  const mode = header.integer(At.mode);
  const [stated, components] = MODES.get(mode) ?? [];
  if (!stated || !components) throw new Unreadable('Its header names an unknown mode.');
  const isUnsigned = mode === BYTES && areBytesUnsigned(header);
  const sample = isUnsigned ? sampleType('unsigned', 8) : inByteOrder(stated, header.bigEndian);
  const [columns = 0, rows = 0, sections = 0] = header.triple(At.sizes);
  const [, , inVolume = 0] = header.triple(At.intervals);
  const isStack =
    header.integer(At.spaceGroup) >= FIRST_VOLUME_STACK &&
    inVolume > 0 &&
    sections % inVolume === 0;
  const depths = isStack ? [inVolume, sections / inVolume] : [sections];
  const reading = readVolume(source, {
    offset: HEADER_BYTES + bounded('extended header’s size', header.integer(At.extendedBytes), 0),
    // Each row of 4-bit pixels ends with a whole byte.
    shape: volumeShape(
      sample,
      mode === NIBBLES ? Math.ceil(columns / 2) : columns,
      rows,
      components,
    ),
    depths,
    facts: () => factsOf(header, [columns, rows, ...depths], components),
  });
  if (mode !== NIBBLES) return reading;
  return {
    regions: reading.regions,
    summary: reading.summary?.replace(/^\d+/, String(columns)).replace('8-bit', '4-bit'),
    unviewable: 'Its pixels have 4 bits.',
  };
}

/** Files from before 2000 have no signature and some writers name no axes, so any two signs will do. */
export const recogniseMrc: Recogniser = (head, probe) => {
  if (head.length < HEADER_BYTES) return undefined;
  const isSigned = startsWith(head, 'MAP', At.signature);
  const isNamed = EXTENSIONS.includes(splitName(probe.name).extension);
  if (!isSigned && !isNamed) return undefined;
  const header = headerOf(head, probe.size);
  const signs = [isSigned, isNamed, header.hasAxes, header.fileBytes === probe.size];
  if (signs.filter(Boolean).length < 2) return undefined;
  return { kind: 'volume', format: 'MRC', read: () => readMrc(header, probe) };
};
