import type { ByteSource } from '../layout/byte-source.js';
import { unitBytes } from '../layout/shape.js';
import { scaleOf, type ChannelFacts } from './facts.js';
import { decimal, fieldsOf, inByteOrder, sampleType, Unreadable, type Reading } from './reading.js';
import { evenChannels, readRecording } from './recording.js';
import type { SidecarFormat } from './sidecar.js';

const MICROSECONDS = 1e6;

const BINARY_FORMATS = new Map([
  ['INT_16', sampleType('signed', 16)],
  ['UINT_16', sampleType('unsigned', 16)],
  ['INT_32', sampleType('signed', 32)],
  ['IEEE_FLOAT_32', sampleType('float', 32)],
]);

/** An entry is `name,reference,resolution,unit`, where `\1` stands for a comma. */
function channelFacts(entry: string | undefined, number: number): ChannelFacts {
  const [name, , resolution, unit] = entry?.split(',').map((part) => part.trim()) ?? [];
  return {
    name: name?.replaceAll('\\1', ',') || String(number),
    ...scaleOf(resolution ? decimal(resolution) : 1, 0, unit || 'µV'),
  };
}

function readData(fields: Map<string, string>, data: ByteSource): Reading {
  const choice = (name: string): string | undefined => fields.get(name)?.toUpperCase();
  if (choice('dataformat') === 'ASCII') throw new Unreadable('Its samples are written as text.');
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
    if (stated > fitting) throw new Unreadable('It ends before its last channel does.');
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
      }),
    },
  );
}

export const BRAINVISION: SidecarFormat = {
  name: 'BrainVision',
  extension: 'vhdr',
  dataExtensions: ['eeg', 'dat', 'seg', 'avg'],
  parse(bytes, header) {
    // The header states its own encoding, and is in the Windows code page when it states none.
    const codepage = fieldsOf(bytes.toString('latin1'), '=').get('codepage') ?? '';
    const text = bytes.toString(/^UTF-?8/i.test(codepage) ? 'utf8' : 'latin1');
    // Coordinates reuse the channels' keys, and the comment is free text.
    const settings = text
      .split(/^(?=\[)/m)
      .filter((part) => !/^\[(Coordinates|Comment)/i.test(part));
    const fields = fieldsOf(settings.join(''), '=');
    if (!fields.has('numberofchannels')) return undefined;
    const stem = header.name.replace(/\.vhdr$/i, '');
    const dataFile = fields.get('datafile')?.replace('$b', () => stem);
    return {
      dataFiles: dataFile ? [dataFile] : [],
      match: (data) => ({
        kind: 'recording',
        format: 'BrainVision',
        read: () => readData(fields, data),
      }),
    };
  },
};
