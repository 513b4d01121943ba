import type { Probe } from '../layout/byte-source.js';
import { inferChannels } from './infer-layout.js';
import { readMatFile, type MatArray } from './mat-file.js';
import { sampleType, type Reading } from './reading.js';
import { evenChannels, readRecording } from './recording.js';
import type { SidecarFormat } from './sidecar.js';

const SAMPLE = sampleType('float', 32);

/** A dataset is saved as one structure named EEG, or as one variable for each of its fields. */
function readDataset(set: Probe): Map<string, MatArray> {
  const variables = readMatFile(set);
  return variables.get('EEG')?.members().next().value ?? variables;
}

function readData(set: Probe, data: Probe): Reading {
  const dataset = readDataset(set);
  const shape = evenChannels(
    SAMPLE,
    dataset.get('nbchan')?.number() ?? inferChannels(data, SAMPLE),
  );
  const locations = dataset.get('chanlocs')?.members();
  const names = shape.channels.map(
    (_, index) => locations?.next().value?.get('labels')?.text() || String(index + 1),
  );
  return readRecording(data, {
    offset: 0,
    shape,
    recordSeconds: 1 / (dataset.get('srate')?.number() ?? NaN),
    facts: () => ({
      channels: names.map((name) => ({ name, slope: 1, intercept: 0, unit: 'µV' })),
    }),
  });
}

/** An `.fdt` beside its `.set`, which is a MAT-file. */
export const EEGLAB: SidecarFormat = {
  name: 'EEGLAB',
  extension: 'set',
  dataExtensions: ['fdt'],
  parse: (_bytes, set) => ({
    dataFiles: [],
    match: (data) => ({ kind: 'recording', format: 'EEGLAB', read: () => readData(set, data) }),
  }),
};
