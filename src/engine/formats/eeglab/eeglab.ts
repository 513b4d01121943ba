import type { Probe } from '../../layout/byte-source.js';
import type { ArrayFacts } from '../arrays/stored-array.js';
import { inferChannels } from '../headerless/infer-layout.js';
import { MAX_TEXT_HEADER_BYTES, sampleType, unlessUnreadable, type Reading } from '../reading.js';
import { MAX_CHANNELS, evenChannels, readRecording } from '../recording.js';
import type { RecordingEvent } from '../recording-facts.js';
import { UNSCALED } from '../scale.js';
import { splitName, type SidecarFormat } from '../sidecar.js';
import { readMatFile } from '../matlab/mat-file.js';

const SAMPLE = sampleType('float', 32);

interface Dataset {
  channels?: number;
  rate?: number;
  /** The file of its samples, as it names that. */
  dataFile?: string;
  labels: (string | undefined)[];
  events?: (sampleTime: number) => RecordingEvent[];
}

/** A dataset is saved as one structure named EEG, or as one variable for each of its fields. */
function readDataset(set: Probe): Dataset {
  const variables = readMatFile(set);
  const fields = variables.get('EEG')?.members().next().value ?? variables;
  const labels: Dataset['labels'] = [];
  for (const location of fields.get('chanlocs')?.members() ?? []) {
    if (labels.push(location.get('labels')?.text()) === MAX_CHANNELS) break;
  }
  return {
    channels: fields.get('nbchan')?.number(),
    rate: fields.get('srate')?.number(),
    dataFile: fields.get('datfile')?.text(),
    labels,
    // Latencies count samples from 1.
    events: (sampleTime) =>
      Array.from(fields.get('event')?.members() ?? [], (event) => ({
        time: ((event.get('latency')?.number() ?? NaN) - 1) * sampleTime,
        duration: (event.get('duration')?.number() || 0) * sampleTime,
        text: event.get('type')?.text() ?? '',
      })),
  };
}

/** What a dataset says of the samples that lie inside it. */
export function eeglabFacts(set: Probe): ArrayFacts {
  const { rate, labels } = unlessUnreadable(() => readDataset(set)) ?? {};
  return { rate, channelNames: labels, scale: { ...UNSCALED, unit: 'µV' } };
}

function readData(set: Probe, data: Probe): Reading {
  const {
    channels,
    rate = NaN,
    labels,
    events,
  } = unlessUnreadable(() => readDataset(set)) ?? { labels: [] };
  const count = channels ?? inferChannels(data, SAMPLE);
  // The older `.dat` holds one channel after another.
  const isTransposed = splitName(data.name).extension === 'dat';
  const samples = isTransposed ? Math.max(1, Math.floor((8 * data.size) / SAMPLE.bits / count)) : 1;
  const shape = evenChannels(SAMPLE, count, samples);
  return readRecording(data, {
    offset: 0,
    shape,
    recordSeconds: samples / rate,
    facts: () => ({
      channels: shape.channels.map((_, index) => ({
        ...UNSCALED,
        name: labels[index] || String(index + 1),
        unit: 'µV',
      })),
      events: () => unlessUnreadable(() => events?.(rate > 0 ? 1 / rate : 1)) ?? [],
    }),
  });
}

/** A dataset that is long holds its samples itself, and is not read for a name. */
function namedDataFiles(set: Probe): string[] {
  const name =
    set.size <= MAX_TEXT_HEADER_BYTES && unlessUnreadable(() => readDataset(set).dataFile);
  return name ? [name] : [];
}

/** An `.fdt` beside its `.set`, which is a MAT-file. */
export const EEGLAB: SidecarFormat = {
  name: 'EEGLAB',
  extension: 'set',
  dataExtensions: ['fdt'],
  parse: (_bytes, set) => ({
    dataFiles: namedDataFiles(set),
    match: (data) => ({ kind: 'recording', format: 'EEGLAB', read: () => readData(set, data) }),
  }),
};
