// SpikeGLX: multiplexed 16-bit samples in a `.bin`, and `name=value` lines in its `.meta`.
import type { ByteSource } from '../../layout/byte-source.js';
import { decimal, fieldsOf, type Reading } from '../reading.js';
import { MAX_CHANNELS, evenChannels, readRecording } from '../recording.js';
import type { ChannelFacts } from '../recording-facts.js';
import { UNSCALED, scaleOf, type Scale } from '../scale.js';
import type { SidecarFormat } from '../sidecar.js';
import { INT16, clockOfText } from './fields.js';

/** What the earlier versions of the program leave unsaid. */
const NEUROPIXELS_1_MAX_INT = 512;
const NEUROPIXELS_2_GAIN = 80;
const NI_MAX_INT = 32_768;
/** A row of a Neuropixels 1.0 table is `channel bank reference apGain lfGain filter`. */
const AP_GAIN_COLUMN = 3;

type Fields = Map<string, string>;

const numbersIn = (text = ''): number[] => text.split(/[\s,]+/).map(decimal);

/** A table is a heading and then rows, each in brackets. */
function tableOf(fields: Fields, name: string): string[] {
  const text = fields.get(`~${name}`) ?? fields.get(name) ?? '';
  return Array.from(text.matchAll(/\(([^()]*)\)/g), ([, row = '']) => row.trim());
}

/** The number that each saved channel has among all that were acquired. */
function savedChannels(fields: Fields, count: number): number[] {
  const listed: number[] = [];
  for (const range of fields.get('snssavechansubset')?.split(',') ?? []) {
    const [first = NaN, last = first] = range.split(':').map(decimal);
    for (let at = 0; at <= last - first && listed.length <= MAX_CHANNELS; at++)
      listed.push(first + at);
  }
  return listed.length === count ? listed : [...Array(count).keys()];
}

/** Channels come sorted by type, and a field counts those of each. */
function typeAt(position: number, counts: number[]): number {
  let end = 0;
  return counts.findIndex((count) => position < (end += count));
}

function probeScales(fields: Fields, saved: number[]): Scale[] {
  const [acquiredAp = 0, acquiredLf = 0] = numbersIn(fields.get('acqaplfsy'));
  const [heading = [], ...rows] = tableOf(fields, 'imrotbl').map((row) => numbersIn(row));
  const maxInt = decimal(fields.get('immaxint')) || NEUROPIXELS_1_MAX_INT;
  const microvolts = (decimal(fields.get('imairangemax')) * 1e6) / maxInt;
  const counts = numbersIn(fields.get('snsaplfsy'));
  return saved.map((channel, position) => {
    const type = typeAt(position, counts);
    if (type !== 0 && type !== 1) return UNSCALED;
    // Only probes with two bands have gains to set: for each channel, or for all in the heading.
    const column = AP_GAIN_COLUMN + type;
    const set = acquiredLf > 0 && (rows[channel % acquiredAp]?.[column] ?? heading[column]);
    const stated = decimal(fields.get(acquiredLf > 0 && type ? 'imchan0lfgain' : 'imchan0apgain'));
    const gain = set || stated || (acquiredLf > 0 ? NaN : NEUROPIXELS_2_GAIN);
    return scaleOf(microvolts / gain, 0, 'µV');
  });
}

/** For a National Instruments card or a OneBox. Their digital words have no gain. */
function boardScales(fields: Fields, saved: number[], device: string): Scale[] {
  const maxInt = decimal(fields.get(`${device}maxint`)) || NI_MAX_INT;
  const volts = decimal(fields.get(`${device}airangemax`)) / maxInt;
  const [counts, gains] =
    device === 'ob'
      ? [numbersIn(fields.get('snsxadwsy')), [1]]
      : [
          numbersIn(fields.get('snsmnmaxadw')),
          [decimal(fields.get('nimngain')), decimal(fields.get('nimagain')), 1],
        ];
  return saved.map((_, at) => scaleOf(volts / (gains[typeAt(at, counts)] ?? NaN), 0, 'V'));
}

function channelFacts(fields: Fields, count: number, device: string): ChannelFacts[] {
  const saved = savedChannels(fields, count);
  const scales = device === 'im' ? probeScales(fields, saved) : boardScales(fields, saved, device);
  // A row of the map is `name;number:place`.
  const names = new Map(
    tableOf(fields, 'snschanmap').map((row) => {
      const [name, number] = row.split(/[;:]/);
      return [decimal(number), name];
    }),
  );
  return saved.map((channel, at) => ({
    name: names.get(channel) || String(channel),
    ...(scales[at] ?? UNSCALED),
  }));
}

function readData(fields: Fields, data: ByteSource): Reading {
  const shape = evenChannels(INT16, decimal(fields.get('nsavedchans')));
  const devices = ['im', 'ni', 'ob'].filter((prefix) => fields.has(`${prefix}samprate`));
  const type = fields.get('typethis')?.toLowerCase();
  const device = devices.find((prefix) => type?.startsWith(prefix)) ?? devices[0] ?? '';
  return readRecording(data, {
    offset: 0,
    shape,
    recordSeconds: 1 / decimal(fields.get(`${device}samprate`)),
    facts: () => ({
      channels: channelFacts(fields, shape.channels.length, device),
      clock: clockOfText(fields.get('filecreatetime')),
    }),
  });
}

export const SPIKEGLX: SidecarFormat = {
  name: 'SpikeGLX',
  extension: 'meta',
  dataExtensions: ['bin'],
  isHeader: (head) => /\b(nSavedChans|acqApLfSy|acqMnMaXaDw)\s*=/i.test(head.toString('latin1')),
  parse(bytes) {
    const fields = fieldsOf(bytes.toString(), '=');
    if (!fields.has('nsavedchans')) return undefined;
    const dataFile = fields.get('filename');
    return {
      dataFiles: dataFile ? [dataFile] : [],
      match: (data) => ({
        kind: 'recording',
        format: 'SpikeGLX',
        read: () => readData(fields, data),
      }),
    };
  },
};
