import { ColdframeError } from '../../base/errors.js';
import type { RecordingShape, SampleType, VolumeShape } from '../../layout/shape.js';
import { sampleType } from '../reading.js';
import { evenChannels, MAX_CHANNELS } from '../recording.js';
import { MAX_COMPONENTS, MAX_SIDE, volumeShape } from '../volume.js';

/** How the samples of a headerless file lie. */
export interface SampleLayout {
  shape: RecordingShape | VolumeShape;
  /** The bytes before the first sample. */
  offset: number;
  /** Samples a second in each channel. */
  rate?: number;
}

const ENCODINGS = { int: 'signed', uint: 'unsigned', float: 'float' } as const;
const SAMPLE_TYPE = /^(?:(u?int)(8|16|24|32)|(float)(32|64))(le|be)?$/;

const COUNTS = {
  channels: [1, MAX_CHANNELS],
  columns: [1, MAX_SIDE],
  rows: [1, MAX_SIDE],
  components: [1, MAX_COMPONENTS],
  offset: [0, Number.MAX_SAFE_INTEGER],
} as const;
type Setting = keyof typeof COUNTS | 'rate';

function refuse(problem: string): never {
  throw new ColdframeError(
    'usage',
    `The layout ${problem}. Write it like "int16,channels=64,rate=30000" or ` +
      '"uint16be,columns=256,rows=256".',
  );
}

function parseSample(text: string): SampleType {
  const [, integer, integerBits, float, floatBits, order] = SAMPLE_TYPE.exec(text) ?? [];
  const name = (integer ?? float) as keyof typeof ENCODINGS | undefined;
  if (!name) refuse(`starts with ${JSON.stringify(text)}, which is not a sample type`);
  const bits = Number(integerBits ?? floatBits) as SampleType['bits'];
  return sampleType(ENCODINGS[name], bits, order === 'be');
}

function parseSetting(text: string): [Setting, number] {
  const [, name = '', digits] = /^([a-z]+)=(\d+(?:\.\d+)?)$/.exec(text) ?? [];
  const value = Number(digits);
  if (name === 'rate') {
    return value > 0 && value < Infinity ? [name, value] : refuse('needs a rate above 0');
  }
  if (!Object.hasOwn(COUNTS, name)) refuse(`has no setting like ${JSON.stringify(text)}`);
  const [least, most] = COUNTS[name as keyof typeof COUNTS];
  if (!Number.isInteger(value) || value < least || value > most) {
    refuse(`needs a whole number from ${least} to ${most} for ${name}`);
  }
  return [name as Setting, value];
}

/** Reads the text of `--layout`. */
export function parseLayout(text: string): SampleLayout {
  const [type = '', ...rest] = text
    .toLowerCase()
    .replace(/\s*=\s*/g, '=')
    .trim()
    .split(/[\s,]+/);
  const sample = parseSample(type);
  const settings: Partial<Record<Setting, number>> = Object.fromEntries(rest.map(parseSetting));
  if (Object.keys(settings).length < rest.length) refuse('gives a setting twice');

  const { channels, rate, columns, rows, components, offset = 0 } = settings;
  if ((columns ?? rows ?? components) === undefined) {
    return { shape: evenChannels(sample, channels ?? 1), offset, rate };
  }
  if ((channels ?? rate) !== undefined) refuse("mixes a recording's settings with an image's");
  if (!columns || !rows) refuse('of an image needs both columns and rows');
  return { shape: volumeShape(sample, columns, rows, components ?? 1), offset };
}

/** Writes a layout as `--layout` takes it. */
export function formatLayout({ shape, offset, rate }: SampleLayout): string {
  const { encoding, bits, bigEndian } = shape.sample;
  const name = Object.entries(ENCODINGS).find(([, known]) => known === encoding)?.[0];
  const order = bigEndian ? 'be' : 'le';
  const sizes =
    shape.kind === 'recording'
      ? { channels: shape.channels.length, rate }
      : {
          columns: shape.columns,
          rows: shape.rows,
          components: shape.components > 1 && shape.components,
        };
  const settings = Object.entries({ ...sizes, offset }).filter(([, value]) => value);
  return [`${name}${bits}${bits > 8 ? order : ''}`, ...settings.map((pair) => pair.join('='))].join(
    ',',
  );
}
