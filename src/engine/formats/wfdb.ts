import type { ByteSource } from '../layout/byte-source.js';
import type { SampleType } from '../layout/shape.js';
import { scaleOf, type ChannelFacts } from './facts.js';
import { bounded, sampleType, Unreadable, type Reading } from './reading.js';
import { MAX_CHANNELS, readRecording } from './recording.js';
import type { SidecarFormat } from './sidecar.js';

const DEFAULT_RATE = 250;
const DEFAULT_GAIN = 200;
const DEFAULT_UNIT = 'mV';

/** The storage formats that hold plain samples, with the stored value that means zero. */
const STORAGE_FORMATS = new Map<number, [sample: SampleType, zero: number]>([
  [16, [sampleType('signed', 16), 0]],
  [24, [sampleType('signed', 24), 0]],
  [32, [sampleType('signed', 32), 0]],
  [61, [sampleType('signed', 16, true), 0]],
  [80, [sampleType('unsigned', 8), 128]],
  [160, [sampleType('unsigned', 16), 32_768]],
  [212, [sampleType('packed-212', 12), 0]],
]);
const FLAC_FORMATS = [508, 516, 524];

/** `format[xsamples per frame][:skew][+byte offset]` */
const STORAGE_FIELD = /^(\d+)(?:x(\d+))?(?::\d+)?(?:\+(\d+))?$/;
/** `gain[(baseline)][/unit]` */
const GAIN_FIELD = /^([^(/]*)(?:\((-?\d+)\))?(?:\/(.*))?$/;

interface Signal {
  file: string;
  format: number;
  samples: number;
  offset: number;
  facts(storedZero: number): ChannelFacts;
}

function parseSignal(fields: string[], index: number): Signal {
  const [file = '', storage = '', gainField = '', , adcZero = '0', , , , ...description] = fields;
  const [, format, samples = '1', offset = '0'] = STORAGE_FIELD.exec(storage) ?? [];
  const [, gainText, baseline = adcZero, unit = DEFAULT_UNIT] = GAIN_FIELD.exec(gainField) ?? [];
  const gain = Number(gainText) || DEFAULT_GAIN;
  return {
    file,
    format: Number(format),
    samples: Number(samples) || 1,
    offset: Number(offset),
    facts: (storedZero) => ({
      name: description.join(' ') || String(index + 1),
      ...scaleOf(1 / gain, -(Number(baseline) + storedZero) / gain, unit),
    }),
  };
}

function readSignals(signals: Signal[], rate: number, data: ByteSource): Reading {
  bounded('signal count', signals.length, 1, MAX_CHANNELS);
  const [{ format, offset }] = signals as [Signal];
  if (FLAC_FORMATS.includes(format)) throw new Unreadable('Its samples are already compressed.');
  const [sample, storedZero = 0] = STORAGE_FORMATS.get(format) ?? [];
  if (!sample) throw new Unreadable(`WFDB format ${format} has no model.`);
  const channels = signals.map(({ samples }) => ({
    samples: bounded('count of samples in a frame', samples, 1),
    opaque: false,
  }));
  return readRecording(data, {
    offset,
    shape: { kind: 'recording', sample, channels },
    recordSeconds: 1 / rate,
    facts: () => ({ channels: signals.map((signal) => signal.facts(storedZero)) }),
  });
}

export const WFDB: SidecarFormat = {
  name: 'WFDB',
  extension: 'hea',
  dataExtensions: [],
  parse(bytes) {
    const [record = [], ...lines] = bytes
      .toString()
      .split(/[\r\n]+/)
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith('#'))
      .map((line) => line.split(/\s+/));
    const [recordName = '', count, frequency] = record;
    // A record of several segments lists their headers, each of which lists its own signals.
    if (recordName.includes('/')) return undefined;
    const rate = frequency === undefined ? DEFAULT_RATE : parseFloat(frequency);
    const signals = lines
      .slice(0, Number(count))
      .map(parseSignal)
      .filter(({ format }) => !Number.isNaN(format));
    return {
      dataFiles: signals.map(({ file }) => file),
      match: (data, name) => ({
        kind: 'recording',
        format: 'WFDB',
        read: () =>
          readSignals(
            signals.filter(({ file }) => file === name),
            rate,
            data,
          ),
      }),
    };
  },
};
