// The header of Intan's RHD files, for recording, and RHS files, for stimulation and recording.
import type { ByteSource } from '../../../layout/byte-source.js';
import { Unreadable, bounded } from '../../reading.js';
import { MAX_CHANNELS } from '../../recording.js';
import { UNSCALED, scaleOf, type Scale } from '../../scale.js';
import { windowed } from '../windowed.js';

export type Family = 'RHD' | 'RHS';

const FAMILIES = new Map<number, Family>([
  [0xc691_2702, 'RHD'],
  [0xd691_27ac, 'RHS'],
]);

export type Signal =
  | 'amplifier'
  | 'dc'
  | 'stimulation'
  | 'auxiliary'
  | 'supply'
  | 'temperature'
  | 'analogIn'
  | 'analogOut'
  | 'digitalIn'
  | 'digitalOut';

/** By the number that a channel's entry gives. */
const SIGNALS: Record<Family, (Signal | undefined)[]> = {
  RHD: ['amplifier', 'auxiliary', 'supply', 'analogIn', 'digitalIn', 'digitalOut'],
  RHS: ['amplifier', undefined, undefined, 'analogIn', 'analogOut', 'digitalIn', 'digitalOut'],
};

/** The settings between the rate and the notes, and those at the end of a channel's entry. */
const SETTINGS_BYTES = { RHD: 36, RHS: 60 };
const CHANNEL_SETTINGS_BYTES = { RHD: 20, RHS: 22 };
const NULL_TEXT = 0xffff_ffff;
const MAX_TEXT_BYTES = 64 * 1024;
/** Disabled channels are listed too. */
const MAX_ENTRIES = 4 * MAX_CHANNELS;
const RECORDING_CONTROLLER = 13;

export interface IntanChannel {
  signal: Signal;
  /** Such as `A-000`. */
  nativeName: string;
  name: string;
}

export interface IntanHeader {
  family: Family;
  bytes: number;
  rate: number;
  blockSamples: number;
  boardMode: number;
  temperatureSensors: number;
  hasDc: boolean;
  /** Those that are enabled. */
  channels: IntanChannel[];
}

class Cursor {
  at = 0;
  private readonly read: ReturnType<typeof windowed>;

  constructor(source: ByteSource) {
    this.read = windowed(source);
  }

  take(length: number): Buffer {
    const bytes = this.read(this.at, length);
    if (bytes.length < length) throw new Unreadable('The file ends inside its header.');
    this.at += length;
    return bytes;
  }

  short(): number {
    return this.take(2).readInt16LE();
  }

  /** As Qt writes one. */
  text(): string {
    const length = this.take(4).readUInt32LE();
    if (length === NULL_TEXT) return '';
    return this.take(bounded('text length', length, 0, MAX_TEXT_BYTES)).toString('utf16le');
  }
}

export function familyOf(head: Buffer): Family | undefined {
  return head.length < 4 ? undefined : FAMILIES.get(head.readUInt32LE());
}

function readChannels(cursor: Cursor, family: Family): IntanChannel[] {
  const channels: IntanChannel[] = [];
  let entries = 0;
  for (let groups = cursor.short(); groups > 0; groups--) {
    // A group has a name and a prefix, and counts all its channels and then its amplifiers.
    cursor.text();
    cursor.text();
    const [isEnabled, count] = [cursor.short(), cursor.short(), cursor.short()];
    for (let index = 0; isEnabled && index < count; index++) {
      bounded('channel count', ++entries, 1, MAX_ENTRIES);
      const [nativeName, name] = [cursor.text(), cursor.text()];
      const [, , type, isOn] = [cursor.short(), cursor.short(), cursor.short(), cursor.short()];
      cursor.take(CHANNEL_SETTINGS_BYTES[family]);
      if (!isOn) continue;
      const signal = SIGNALS[family][type];
      if (!signal) throw new Unreadable('Its header names an unknown type of channel.');
      channels.push({ signal, nativeName, name: name || nativeName });
    }
  }
  return channels;
}

export function readIntanHeader(source: ByteSource): IntanHeader {
  const cursor = new Cursor(source);
  const family = familyOf(cursor.take(4));
  if (!family) throw new Unreadable('Its header is not Intan’s.');
  const [major, minor] = [cursor.short(), cursor.short()];
  const isRhs = family === 'RHS';
  const isFrom = (first: number, second: number): boolean =>
    isRhs || major > first || (major === first && minor >= second);
  const rate = cursor.take(4).readFloatLE();
  cursor.take(SETTINGS_BYTES[family]);
  for (let note = 0; note < 3; note++) cursor.text();
  const hasDc = isRhs && cursor.short() !== 0;
  const sensors = !isRhs && isFrom(1, 1) ? cursor.short() : 0;
  const boardMode = isFrom(1, 3) ? cursor.short() : 0;
  // The name of the reference channel.
  if (isFrom(2, 0)) cursor.text();
  const channels = readChannels(cursor, family);
  return {
    ...{ family, rate, boardMode, hasDc, channels },
    bytes: cursor.at,
    blockSamples: isFrom(2, 0) ? 128 : 60,
    temperatureSensors: bounded('count of temperature sensors', sensors, 0, MAX_CHANNELS),
  };
}

/** The channels that the header's entries imply, as well as those that they name. */
export function channelsOf(header: IntanHeader, signal: Signal): IntanChannel[] {
  const listed = (wanted: Signal): IntanChannel[] =>
    header.channels.filter((channel) => channel.signal === wanted);
  const ofAmplifiers = (suffix: string): IntanChannel[] =>
    listed('amplifier').map((one) => ({ ...one, signal, name: `${one.name} ${suffix}` }));
  if (signal === 'dc') return header.hasDc ? ofAmplifiers('DC') : [];
  if (signal === 'stimulation') return header.family === 'RHS' ? ofAmplifiers('stimulation') : [];
  if (signal !== 'temperature') return listed(signal);
  return Array.from({ length: header.temperatureSensors }, (_, at) => ({
    signal,
    nativeName: '',
    name: `Temperature ${at + 1}`,
  }));
}

/** The same, where one word holds all the digital lines of a direction. */
export function wordsOf(header: IntanHeader, signal: Signal): IntanChannel[] {
  const channels = channelsOf(header, signal);
  if (signal !== 'digitalIn' && signal !== 'digitalOut') return channels;
  const name = signal === 'digitalIn' ? 'Digital inputs' : 'Digital outputs';
  return channels.slice(0, 1).map((channel) => ({ ...channel, name }));
}

export const AMPLIFIER_MICROVOLTS = 0.195;

/** For unsigned samples. Digital and stimulation words hold flags, and are shown as they are stored. */
export function scaleOfSignal({ family, boardMode }: IntanHeader, signal: Signal): Scale {
  const around = (zero: number, step: number, unit: string): Scale =>
    scaleOf(step, -zero * step, unit);
  switch (signal) {
    case 'amplifier':
      return around(32_768, AMPLIFIER_MICROVOLTS, 'µV');
    case 'dc':
      return around(512, -19.23, 'mV');
    case 'auxiliary':
      return scaleOf(37.4e-6, 0, 'V');
    case 'supply':
      return scaleOf(74.8e-6, 0, 'V');
    case 'temperature':
      return scaleOf(0.01, 0, '°C');
    case 'analogIn':
    case 'analogOut':
      if (family === 'RHS' || boardMode === RECORDING_CONTROLLER)
        return around(32_768, 312.5e-6, 'V');
      return boardMode === 1 ? around(32_768, 152.59e-6, 'V') : scaleOf(50.354e-6, 0, 'V');
    default:
      return UNSCALED;
  }
}
