import type { ArrayFacts } from '../../arrays/stored-array.js';
import { MAX_CHANNELS } from '../../recording.js';
import type { Hdf5Object } from '../objects.js';
import { rateOf, TIMES_READ, usableRate, type Convention, type Meaning } from './convention.js';

const MEASUREMENT = /^\/nirs\d*(?=\/|$)/;
const IN_A_SECOND = new Map([
  ['ms', 1e3],
  ['us', 1e6],
]);
const INDEXES = ['sourceIndex', 'detectorIndex', 'wavelengthIndex'];

function rateIn(nirs: Hdf5Object | undefined, block: Hdf5Object, rows: number): number | undefined {
  const times = block.find('time')?.values(TIMES_READ)?.numbers() ?? [];
  const unit = nirs?.find('metaDataTags/TimeUnit')?.values()?.text() ?? 's';
  // Evenly spaced times may be given as a start and a step.
  const rate = times.length === 2 && rows !== 2 ? 1 / (times[1] ?? NaN) : rateOf(times);
  return usableRate((rate ?? NaN) * (IN_A_SECOND.get(unit) ?? 1));
}

/** Such as "S1_D2 760". The channels are described in a group each, or in one group of arrays. */
function namesIn(
  nirs: Hdf5Object | undefined,
  block: Hdf5Object,
  channels: number,
): ArrayFacts['channelNames'] {
  const auxiliary = block.find('name')?.values()?.text();
  if (auxiliary) return channels === 1 ? [auxiliary] : undefined;
  const numbersAt = (group: Hdf5Object | undefined, path: string): number[] =>
    group?.find(path)?.values()?.numbers() ?? [];
  const wavelengths = numbersAt(nirs, 'probe/wavelengths');
  const lists = INDEXES.map((index) => numbersAt(block, `measurementLists/${index}`));
  return Array.from({ length: Math.min(channels, MAX_CHANNELS) }, (_, channel) => {
    const own = block.find(`measurementList${channel + 1}`);
    const [source, detector, wavelength = NaN] = INDEXES.map((index, which) =>
      own ? own.find(index)?.values(1)?.number() : lists[which]?.[channel],
    );
    if (!source || !detector) return undefined;
    const kind = own?.find('dataTypeLabel')?.values()?.text();
    const detail = kind?.startsWith('Hb') ? kind : wavelengths[wavelength - 1];
    return `S${source}_D${detector} ${detail ?? ''}`.trim();
  });
}

function factsUnder(path: string): Meaning['facts'] {
  return (_data, block, [rows = 0, channels = 1]) => {
    const nirs = block.find(path);
    return { rate: rateIn(nirs, block, rows), channelNames: namesIn(nirs, block, channels) };
  };
}

export const SNIRF: Convention = {
  format: 'SNIRF',
  matches: ({ links }) => links.has('formatVersion') && (links.has('nirs') || links.has('nirs1')),
  meaningOf({ name, group }) {
    const path = name === 'dataTimeSeries' && MEASUREMENT.exec(group.path)?.[0];
    return path ? { role: 'time-first', facts: factsUnder(path) } : undefined;
  },
};
