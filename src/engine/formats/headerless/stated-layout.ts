import { ColdframeError } from '../../base/errors.js';
import type { ChannelShape, SampleType } from '../../layout/shape.js';
import { sampleType } from '../reading.js';
import { evenChannels, MAX_CHANNELS } from '../recording.js';
import { MAX_COMPONENTS, MAX_SIDE, volumeShape } from '../volume.js';
import { channelRuns, type SampleLayout } from './sample-layout.js';

const MAX_RUN = 2 ** 30;
const MAX_STAMP_BYTES = 2 ** 30;

const ENCODINGS = { int: 'signed', uint: 'unsigned', float: 'float' } as const;
const SAMPLE_TYPE = /^(?:(u?int)(8|16|24|32)|(float)(32|64))(le|be)?$/;

const COUNTS = {
  channels: [1, MAX_CHANNELS],
  run: [1, MAX_RUN],
  columns: [1, MAX_SIDE],
  rows: [1, MAX_SIDE],
  components: [1, MAX_COMPONENTS],
  stamp: [0, MAX_STAMP_BYTES],
  repeat: [1, MAX_RUN],
  offset: [0, Number.MAX_SAFE_INTEGER],
  trailer: [0, Number.MAX_SAFE_INTEGER],
} as const;
type Settings = Partial<Record<keyof typeof COUNTS | 'rate', number> & { runs: number[] }>;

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

function parseCount(name: keyof typeof COUNTS, text: string | undefined): number {
  const [least, most] = COUNTS[name];
  const value = Number(text);
  if (!Number.isInteger(value) || value < least || value > most) {
    refuse(`needs a whole number from ${least} to ${most} for ${name}`);
  }
  return value;
}

/** `64x128+1` is 64 channels with runs of 128 samples, and one with a single sample. */
function parseRuns(text: string): number[] {
  const runs: number[] = [];
  for (const term of text.split('+')) {
    const [, count = '1', run] = /^(?:(\d+)x)?(\d+)$/.exec(term) ?? [];
    if (run === undefined) refuse('needs runs like 64x128+3x32+1');
    runs.push(...new Array<number>(parseCount('channels', count)).fill(parseCount('run', run)));
    parseCount('channels', String(runs.length));
  }
  return runs;
}

function parseSetting(text: string): [keyof Settings, number | number[]] {
  if (text.startsWith('runs=')) return ['runs', parseRuns(text.slice('runs='.length))];
  const [, name = '', digits] = /^([a-z]+)=(\d+(?:\.\d+)?)$/.exec(text) ?? [];
  if (name === 'rate') {
    const rate = Number(digits);
    return rate > 0 && rate < Infinity ? [name, rate] : refuse('needs a rate above 0');
  }
  if (!Object.hasOwn(COUNTS, name)) refuse(`has no setting like ${JSON.stringify(text)}`);
  return [name as keyof typeof COUNTS, parseCount(name as keyof typeof COUNTS, digits)];
}

/** Reads the text of `--layout`. */
export function parseLayout(text: string): SampleLayout {
  const [type = '', ...rest] = text
    .toLowerCase()
    .replace(/\s*=\s*/g, '=')
    .trim()
    .split(/[\s,]+/);
  const sample = parseSample(type);
  const settings: Settings = Object.fromEntries(rest.map(parseSetting));
  if (Object.keys(settings).length < rest.length) refuse('gives a setting twice');

  const { channels, run, runs, rate, columns, rows, components } = settings;
  const { offset = 0, trailer = 0, stamp = 0, repeat = 1 } = settings;
  if (repeat > 1 && stamp === 0) refuse('needs a stamp for its repeat to lie between');
  const placing = { offset, trailer, stamp, repeat };
  if ((columns ?? rows ?? components) === undefined) {
    if (runs && (channels ?? run) !== undefined) refuse('gives runs beside channels or run');
    const shape = runs ? channelRuns(sample, runs) : evenChannels(sample, channels ?? 1, run);
    return { shape, ...placing, rate };
  }
  if ((channels ?? run ?? runs ?? rate) !== undefined)
    refuse("mixes a recording's settings with an image's");
  if (!columns || !rows) refuse('of an image needs both columns and rows');
  return { shape: volumeShape(sample, columns, rows, components ?? 1), ...placing };
}

function channelSettings(channels: ChannelShape[]): Record<string, number | string | false> {
  const groups: { count: number; run: number }[] = [];
  for (const { samples } of channels) {
    const last = groups.at(-1);
    if (last?.run === samples) last.count++;
    else groups.push({ count: 1, run: samples });
  }
  const [only] = groups;
  if (only && groups.length === 1) return { channels: only.count, run: only.run > 1 && only.run };
  return { runs: groups.map(({ count, run }) => (count > 1 ? `${count}x${run}` : run)).join('+') };
}

/** Writes a layout as `--layout` takes it. */
export function formatLayout(layout: SampleLayout): string {
  const { shape, rate, stamp, repeat, offset, trailer } = layout;
  const { encoding, bits, bigEndian } = shape.sample;
  const name = Object.entries(ENCODINGS).find(([, known]) => known === encoding)?.[0];
  const order = bigEndian ? 'be' : 'le';
  const sizes =
    shape.kind === 'recording'
      ? { ...channelSettings(shape.channels), rate }
      : {
          columns: shape.columns,
          rows: shape.rows,
          components: shape.components > 1 && shape.components,
        };
  const placing = { stamp, repeat: repeat > 1 && repeat, offset, trailer };
  const settings = Object.entries({ ...sizes, ...placing }).filter(([, value]) => value);
  return [`${name}${bits}${bits > 8 ? order : ''}`, ...settings.map((pair) => pair.join('='))].join(
    ',',
  );
}
