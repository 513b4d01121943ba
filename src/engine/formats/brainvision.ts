import type { ByteSource, Probe } from '../layout/byte-source.js';
import { unitBytes, type SampleType } from '../layout/shape.js';
import { readDecimals } from './decimal-text.js';
import {
  MAX_EVENT_FILE_BYTES,
  Unreadable,
  decimal,
  fieldsOf,
  inByteOrder,
  readBuffer,
  sampleType,
  unlessUnreadable,
  type Reading,
} from './reading.js';
import { evenChannels, readRecording } from './recording.js';
import { clockOf, type ChannelFacts, type RecordingFacts } from './recording-facts.js';
import { scaleOf } from './scale.js';
import { fileBeside, type SidecarFormat } from './sidecar.js';

const MICROSECONDS = 1e6;
const MARKER_DATE = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{6})?$/;

const BINARY_FORMATS = new Map([
  ['INT_16', sampleType('signed', 16)],
  ['UINT_16', sampleType('unsigned', 16)],
  ['INT_32', sampleType('signed', 32)],
  ['UINT_32', sampleType('unsigned', 32)],
  ['IEEE_FLOAT_32', sampleType('float', 32)],
  ['IEEE_FLOAT_64', sampleType('float', 64)],
]);

/** A file states its own encoding, and is in the Windows code page when it states none. */
function textOf(bytes: Buffer): string {
  const codepage = fieldsOf(bytes.toString('latin1'), '=').get('codepage') ?? '';
  return bytes.toString(/^UTF-?8/i.test(codepage) ? 'utf8' : 'latin1');
}

/** Commas part an entry, and `\1` stands for one inside a part. */
function partsOf(entry: string | undefined): string[] {
  return entry?.split(',').map((part) => part.trim().replaceAll('\\1', ',')) ?? [];
}

/** A marker is `type,description,position,samples,channel,date`. Positions count from 1. */
function markerFacts(file: Probe | undefined, sampleTime: number): Partial<RecordingFacts> {
  const bytes = file && unlessUnreadable(() => readBuffer(file, 0, MAX_EVENT_FILE_BYTES));
  if (!bytes) return {};
  const markers = [...fieldsOf(textOf(bytes), '=')]
    .filter(([key]) => /^mk\d+$/.test(key))
    .map(([, entry]) => partsOf(entry));
  const [, , , , , started = ''] =
    markers.find(([type = '']) => /^new\s+segment$/i.test(type)) ?? [];
  const [, ...date] = MARKER_DATE.exec(started)?.map(Number) ?? [];
  const [hour = NaN, minute = NaN, second = NaN, fraction] = date.slice(3);
  return {
    eventFile: file.name,
    clock: date[0]
      ? clockOf([hour, minute, second + (fraction || 0) / MICROSECONDS], date)
      : undefined,
    events: () =>
      markers.map(([type, description, position, samples]) => ({
        time: (decimal(position) - 1) * sampleTime,
        duration: decimal(samples) > 1 ? decimal(samples) * sampleTime : 0,
        text: [type, description].filter(Boolean).join(': '),
      })),
  };
}

/** An entry is `name,reference,resolution,unit`. */
function channelFacts(entry: string | undefined, number: number): ChannelFacts {
  const [name, , resolution, unit] = partsOf(entry);
  return {
    name: name || String(number),
    ...scaleOf(resolution ? decimal(resolution) : 1, 0, unit || 'µV'),
  };
}

/** The channels that are left are coded as one. */
function readCutShort(sample: SampleType, offset: number, size: number): Reading {
  const shape = evenChannels(sample, 1);
  const { regions } = readRecording(
    { size },
    { offset, shape, recordSeconds: NaN, facts: () => ({ channels: [] }) },
  );
  return { regions, summary: 'cut short', unviewable: 'It ends before its last channel does.' };
}

function readData(
  fields: Map<string, string>,
  data: ByteSource,
  markerFile: () => Probe | undefined,
): Reading {
  const choice = (name: string): string | undefined => fields.get(name)?.toUpperCase();
  if (choice('dataformat') === 'ASCII') return readDecimals(data, 0);
  const type = BINARY_FORMATS.get(choice('binaryformat') ?? 'INT_16');
  if (!type) throw new Unreadable('Its header names an unknown binary format.');
  // The byte order applies to integers alone.
  const bigEndian = choice('usebigendianorder') === 'YES' && type.encoding !== 'float';
  const sample = inByteOrder(type, bigEndian);

  const count = decimal(fields.get('numberofchannels'));
  const offset = decimal(fields.get('dataoffset')) || 0;
  const size = data.size - Math.max(0, decimal(fields.get('trailersize')) || 0);
  let samplesPerRecord = 1;
  if (choice('dataorientation') === 'VECTORIZED') {
    // Each channel's samples follow the last of the channel before: the file is one record.
    const fitting = Math.floor((size - offset) / unitBytes(evenChannels(sample, count)));
    const stated = decimal(fields.get('datapoints'));
    if (stated > fitting) return readCutShort(sample, offset, size);
    samplesPerRecord = Number.isInteger(stated) && stated > 0 ? stated : Math.max(1, fitting);
  }
  const shape = evenChannels(sample, count, samplesPerRecord);
  const isSpectrum = choice('datatype')?.startsWith('FREQUENCY');
  const interval = isSpectrum ? NaN : decimal(fields.get('samplinginterval')) / MICROSECONDS;
  return readRecording(
    { size },
    {
      offset,
      shape,
      recordSeconds: interval * samplesPerRecord,
      facts: () => ({
        channels: shape.channels.map((_, at) => channelFacts(fields.get(`ch${at + 1}`), at + 1)),
        ...markerFacts(markerFile(), interval > 0 ? interval : 1),
      }),
    },
  );
}

export const BRAINVISION: SidecarFormat = {
  name: 'BrainVision',
  extension: 'vhdr',
  dataExtensions: ['eeg', 'dat', 'seg', 'avg'],
  parse(bytes, header) {
    // Coordinates reuse the channels' keys, and the comment is free text.
    const settings = textOf(bytes)
      .split(/^(?=\[)/m)
      .filter((part) => !/^\[(Coordinates|Comment)/i.test(part));
    const fields = fieldsOf(settings.join(''), '=');
    if (!fields.has('numberofchannels')) return undefined;
    const stem = header.name.replace(/\.vhdr$/i, '');
    const named = (field: string): string | undefined =>
      fields.get(field)?.replace('$b', () => stem);
    const dataFile = named('datafile');
    // Files that were renamed after recording still share their stem.
    const markerFile = (): Probe | undefined =>
      fileBeside(header, named('markerfile') ?? '') ?? fileBeside(header, `${stem}.vmrk`);
    return {
      dataFiles: dataFile ? [dataFile] : [],
      match: (data) => ({
        kind: 'recording',
        format: 'BrainVision',
        read: () => readData(fields, data, markerFile),
      }),
    };
  },
};
