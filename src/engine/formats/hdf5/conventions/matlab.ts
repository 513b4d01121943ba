import { readBuffer, startsWith } from '../../reading.js';
import { MAX_CHANNELS } from '../../recording.js';
import { UNSCALED } from '../../scale.js';
import type { Hdf5Object } from '../objects.js';
import { usableRate, type Convention, type Meaning } from './convention.js';

const BANNER = 'MATLAB 7.3';
const MAX_LABEL_LENGTH = 64;

/** Text is an array of UTF-16 units. An empty array holds its own sizes instead. */
function textIn(object: Hdf5Object | undefined): string | undefined {
  if (!object || object.attribute('MATLAB_empty')) return undefined;
  return String.fromCharCode(...(object.values(MAX_LABEL_LENGTH)?.numbers() ?? [])) || undefined;
}

/** A field of an array of structures refers to each one's value. That of a single one is the value. */
function labelsIn(set: Hdf5Object): (string | undefined)[] | undefined {
  const labels = set.find('chanlocs/labels');
  if (!labels) return undefined;
  const addresses = labels.values(MAX_CHANNELS)?.addresses() ?? [];
  if (addresses.length === 0) return [textIn(labels)];
  return addresses.map((address) => textIn(set.objects.at(address)));
}

/** MATLAB's axes are HDF5's reversed, so EEGLAB's channels are the fastest, after epochs and time. */
const EEGLAB_DATA: Meaning = {
  role: 'time-first',
  facts: (_data, set) => ({
    rate: usableRate(set.find('srate')?.values(1)?.number()),
    scale: { ...UNSCALED, unit: 'µV' },
    channelNames: labelsIn(set),
  }),
};

export const MATLAB: Convention = {
  format: BANNER,
  matches: ({ objects }) => startsWith(readBuffer(objects.reader.source, 0, BANNER.length), BANNER),
  meaningOf({ name, group, object }) {
    if (name !== 'data' || !group.links.has('srate')) return undefined;
    // Where the samples are in an .fdt file, this is that file's name.
    const isText = object.attribute('MATLAB_class')?.text() === 'char';
    return isText || !object.dataset()?.sample ? undefined : EEGLAB_DATA;
  },
};
