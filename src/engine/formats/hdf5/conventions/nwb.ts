import { scaleOf, UNSCALED, type Scale } from '../../scale.js';
import type { Hdf5Object } from '../objects.js';
import {
  rateOf,
  TIMES_READ,
  usableRate,
  type Convention,
  type Found,
  type Meaning,
} from './convention.js';

// Extensions derive their own types, so a series is known by its members where that is possible.
const SERIES_MEMBERS = ['starting_time', 'timestamps'];
const IMAGE_MEMBERS = ['dimension', 'format', 'imaging_plane'];
const IMAGE_TYPES = /Image|Photon|Optical|Microscopy/;

const UNITS = new Map([
  ['volt', 'V'],
  ['ampere', 'A'],
  ['meter', 'm'],
  ['n/a', ''],
  ['n.a.', ''],
  ['unknown', ''],
]);

function scaleIn(data: Hdf5Object, series: Hdf5Object): Scale {
  const [factor = 1, ...others] = series.find('channel_conversion')?.values()?.numbers() ?? [];
  // No one scale is true of channels whose factors differ.
  if (others.some((other) => other !== factor)) return UNSCALED;
  const unit = data.attribute('unit')?.text() ?? '';
  return scaleOf(
    factor * (data.attribute('conversion')?.number() ?? 1),
    data.attribute('offset')?.number() ?? 0,
    UNITS.get(unit.toLowerCase().replace(/s$/, '')) ?? unit,
  );
}

const TIME_SERIES: Meaning = {
  role: 'time-first',
  facts: (data, series) => ({
    rate:
      usableRate(series.find('starting_time')?.attribute('rate')?.number()) ??
      rateOf(series.find('timestamps')?.values(TIMES_READ)?.numbers() ?? []),
    scale: scaleIn(data, series),
  }),
};

const IMAGE_SERIES: Meaning = {
  role: 'volume',
  facts: (data, series) => ({ scale: scaleIn(data, series) }),
};

function holdsImages({ group, object, sizes }: Found): boolean {
  if (sizes.length < 3) return false;
  if (IMAGE_MEMBERS.some((name) => group.links.has(name))) return true;
  const type = object.objects.at(group.address)?.attribute('neurodata_type')?.text();
  return IMAGE_TYPES.test(type ?? '');
}

export const NWB: Convention = {
  format: 'NWB',
  // The version was a dataset in NWB 1.
  matches: (root) => root.links.has('nwb_version') || root.attribute('nwb_version') !== undefined,
  meaningOf(found) {
    const { name, group } = found;
    if (name !== 'data' || !SERIES_MEMBERS.some((one) => group.links.has(one))) return undefined;
    return holdsImages(found) ? IMAGE_SERIES : TIME_SERIES;
  },
};
