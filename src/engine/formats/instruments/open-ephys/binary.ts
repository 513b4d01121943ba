// Open Ephys's binary format: `structure.oebin` describes each `continuous/STREAM/continuous.dat`.
import type { Probe } from '../../../layout/byte-source.js';
import { readBuffer, unlessUnreadable, type Recogniser } from '../../reading.js';
import { evenChannels, readRecording } from '../../recording.js';
import type { ChannelFacts } from '../../recording-facts.js';
import { scaleOf } from '../../scale.js';
import { INT16, unitOf } from '../fields.js';

const STRUCTURE = '../../structure.oebin';
/** It takes some 400 bytes for each channel of each probe. */
const MAX_STRUCTURE_BYTES = 16 * 1024 * 1024;

type Entry = Record<string, unknown>;

function entriesOf(list: unknown): Entry[] {
  return Array.isArray(list) ? list.map((entry: unknown) => Object(entry) as Entry) : [];
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const numberOf = (value: unknown): number =>
  typeof value === 'number' ? value : Number(textOf(value) || NaN);
const lastName = (path: string): string | undefined =>
  path.normalize().toLowerCase().split(/[\\/]/).findLast(Boolean);

/** Headstages count in microvolts, and the other inputs in volts. */
export function usualUnit(channelName: string): string {
  return /ADC|AUX/.test(channelName) ? 'V' : 'µV';
}

function streamOf(probe: Probe): Entry | undefined {
  const streams = unlessUnreadable(() => {
    const file = probe.nearby(STRUCTURE);
    const text = file && new TextDecoder().decode(readBuffer(file, 0, MAX_STRUCTURE_BYTES));
    return entriesOf((JSON.parse(text ?? '{}') as Entry).continuous);
  });
  const own = streams?.find((one) => lastName(textOf(one.folder_name)) === lastName(probe.folder));
  // A folder that was renamed can still be only one stream.
  return own ?? (streams?.length === 1 ? streams[0] : undefined);
}

function channelFacts(entry: Entry | undefined, at: number): ChannelFacts {
  const name = textOf(entry?.channel_name) || String(at + 1);
  const unit = unitOf(textOf(entry?.units)) || usualUnit(name);
  return { name, ...scaleOf(numberOf(entry?.bit_volts), 0, unit) };
}

export const recogniseOpenEphysBinary: Recogniser = (_head, probe) => {
  const stream = probe.name.toLowerCase() === 'continuous.dat' ? streamOf(probe) : undefined;
  if (!stream) return undefined;
  return {
    kind: 'recording',
    format: 'Open Ephys',
    headerFile: STRUCTURE,
    read() {
      const channels = entriesOf(stream.channels);
      const shape = evenChannels(INT16, numberOf(stream.num_channels ?? channels.length));
      return readRecording(probe, {
        offset: 0,
        shape,
        recordSeconds: 1 / numberOf(stream.sample_rate),
        facts: () => ({ channels: shape.channels.map((_, at) => channelFacts(channels[at], at)) }),
      });
    },
  };
};
