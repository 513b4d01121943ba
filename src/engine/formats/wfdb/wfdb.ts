import type { ByteSource, Probe } from '../../layout/byte-source.js';
import type { SampleType } from '../../layout/shape.js';
import { Unreadable, bounded, decimal, sampleType, type Reading } from '../reading.js';
import { MAX_CHANNELS, readRecording } from '../recording.js';
import { clockOf, type ChannelFacts, type Clock } from '../recording-facts.js';
import { scaleOf } from '../scale.js';
import { fileBeside, splitName, type SidecarFormat } from '../sidecar.js';
import { readAnnotations } from './annotations.js';
import { PACKINGS, readPacked } from './packed.js';

const DEFAULT_RATE = 250;
const DEFAULT_GAIN = 200;
const DEFAULT_UNIT = 'mV';

/** The samples of each storage format, once they are unpacked, with the stored value that means zero. */
const STORAGE_FORMATS = new Map<number, [sample: SampleType, zero: number]>([
  [16, [sampleType('signed', 16), 0]],
  [24, [sampleType('signed', 24), 0]],
  [32, [sampleType('signed', 32), 0]],
  [61, [sampleType('signed', 16, true), 0]],
  [80, [sampleType('unsigned', 8), 128]],
  [160, [sampleType('unsigned', 16), 32_768]],
  [212, [sampleType('packed-212', 12), 0]],
  [8, [sampleType('signed', 16), 0]],
  [310, [sampleType('signed', 16), 0]],
  [311, [sampleType('signed', 16), 0]],
]);
const FLAC_FORMATS = [508, 516, 524];

/** `format[xsamples per frame][:skew][+byte offset]` */
const STORAGE_FIELD = /^(\d+)(?:x(\d+))?(?::(\d+))?(?:\+(\d+))?$/;
/** `gain[(baseline)][/unit]` */
const GAIN_FIELD = /^([^(/]*)(?:\((-?\d+)\))?(?:\/(.*))?$/;

interface Signal {
  file: string;
  format: number;
  samples: number;
  offset: number;
  /** What the differences of format 8 start from. */
  initial: number;
  facts(storedZero: number): ChannelFacts;
}

function parseSignal(fields: string[], index: number): Signal {
  const [
    file = '',
    storage = '',
    gainField = '',
    ,
    adcZero = '0',
    initial = adcZero,
    ,
    ,
    ...description
  ] = fields;
  const [, format, samples = '1', skew = '0', offset = '0'] = STORAGE_FIELD.exec(storage) ?? [];
  const [, gainText, baseline = adcZero, unit = DEFAULT_UNIT] = GAIN_FIELD.exec(gainField) ?? [];
  const gain = Number(gainText) || DEFAULT_GAIN;
  return {
    file,
    format: Number(format),
    samples: Number(samples) || 1,
    offset: Number(offset),
    initial: Number(initial) || 0,
    facts: (storedZero) => ({
      name: description.join(' ') || String(index + 1),
      skew: Number(skew),
      ...scaleOf(1 / gain, -(Number(baseline) + storedZero) / gain, unit),
    }),
  };
}

/** The time is `[[hours:]minutes:]seconds`, and the date `day/month/year`. */
function clockIn([, , , , time, date = '']: string[]): Clock | undefined {
  if (time === undefined) return undefined;
  const parts = [0, 0, ...time.split(':').map(decimal)].slice(-3);
  return clockOf(parts, date.split('/').map(decimal).reverse());
}

/** `record` is the header's first line: a name, a count of signals, a rate, a length and a start. */
function readSignals(
  signals: Signal[],
  record: string[],
  header: Probe,
  data: ByteSource,
): Reading {
  const [, , frequency, frames] = record;
  const rate = frequency === undefined ? DEFAULT_RATE : parseFloat(frequency);
  bounded('signal count', signals.length, 1, MAX_CHANNELS);
  const [{ format, offset: start }] = signals as [Signal];
  if (FLAC_FORMATS.includes(format))
    throw new Unreadable('Its samples are compressed with FLAC, which is not unwrapped.');
  const [sample, storedZero = 0] = STORAGE_FORMATS.get(format) ?? [];
  if (!sample) throw new Unreadable(`WFDB format ${format} has no model.`);
  const channels = signals.map(({ samples }) => ({
    samples: bounded('count of samples in a frame', samples, 1),
    opaque: false,
  }));
  const packing = PACKINGS.get(format);
  const read = (samples: Pick<ByteSource, 'size'>, offset: number): Reading =>
    readRecording(samples, {
      offset,
      shape: { kind: 'recording', sample, channels },
      recordSeconds: 1 / rate,
      facts() {
        const frameBits = sample.bits * channels.reduce((sum, { samples }) => sum + samples, 0);
        const held = Math.floor(((samples.size - offset) * 8) / frameBits);
        const stated = Math.trunc(decimal(frames));
        const annotations = fileBeside(header, `${splitName(header.name).stem}.atr`);
        return {
          channels: signals.map((signal) => signal.facts(storedZero)),
          // An odd count of packed samples ends inside a group of three bytes, which may be padded.
          records: stated > 0 ? Math.min(stated, held) : held,
          noSample: storedZero - 2 ** ((packing?.bits ?? sample.bits) - 1),
          clock: clockIn(record),
          eventFile: annotations?.name,
          events: annotations && (() => readAnnotations(annotations, rate > 0 ? rate : 1)),
        };
      },
    });
  return packing ? readPacked(data, start, packing, signals, read) : read(data, start);
}

export const WFDB: SidecarFormat = {
  name: 'WFDB',
  extension: 'hea',
  dataExtensions: [],
  parse(bytes, header) {
    const [record = [], ...lines] = bytes
      .toString()
      .split(/[\r\n]+/)
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith('#'))
      .map((line) => line.split(/\s+/));
    const [recordName = '', count] = record;
    // A record of several segments lists their headers, each of which lists its own signals.
    if (recordName.includes('/')) return undefined;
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
            record,
            header,
            data,
          ),
      }),
    };
  },
};
