// Intan's bare `.dat` files, one for each type of signal or for each channel, beside an `info.rhd` or `info.rhs`.
import type { Probe } from '../../../layout/byte-source.js';
import { unitBytes } from '../../../layout/shape.js';
import { sampleType, unlessUnreadable, type Reading, type Recogniser } from '../../reading.js';
import { evenChannels, readRecording } from '../../recording.js';
import { UNSCALED, scaleOf, type Scale } from '../../scale.js';
import { splitName } from '../../sidecar.js';
import { withOtherChannels } from '../channel-files.js';
import { codedAs } from '../coded-as.js';
import { INT16 } from '../fields.js';
import {
  AMPLIFIER_MICROVOLTS,
  channelsOf,
  readIntanHeader,
  scaleOfSignal,
  wordsOf,
  type IntanChannel,
  type IntanHeader,
  type Signal,
} from './header.js';
import { AUXILIARY_PERIOD } from './intan.js';

const HEADER_NAME = /(^|[ _.-])info\.rh[ds]$/i;
const TIME_BYTES = 4;

const SIGNAL_FILES = new Map<string, Signal>([
  ['amplifier', 'amplifier'],
  ['lowpass', 'amplifier'],
  ['highpass', 'amplifier'],
  ['dcamplifier', 'dc'],
  ['stim', 'stimulation'],
  ['auxiliary', 'auxiliary'],
  ['supply', 'supply'],
  ['analogin', 'analogIn'],
  ['analogout', 'analogOut'],
  ['digitalin', 'digitalIn'],
  ['digitalout', 'digitalOut'],
]);

/** A channel's own name follows the prefix. */
const CHANNEL_FILES: [prefix: RegExp, signals: Signal[]][] = [
  [/^amp-/i, ['amplifier']],
  [/^low-/i, ['amplifier']],
  [/^high-/i, ['amplifier']],
  [/^dc-/i, ['dc']],
  [/^stim-/i, ['stimulation']],
  [/^aux-/i, ['auxiliary']],
  [/^vdd-/i, ['supply']],
  [/^board-/i, ['analogIn', 'analogOut', 'digitalIn', 'digitalOut']],
];

interface Session {
  header: IntanHeader;
  headerFile: string;
  /** How many samples each channel has, by `time.dat`; NaN without that. */
  samples: number;
}

const sessionsByFolder = new WeakMap<readonly string[], Session | undefined>();

function findSession(probe: Probe): Session | undefined {
  const headerFile = probe.siblings().find((name) => HEADER_NAME.test(name));
  const file = headerFile && probe.sibling(headerFile);
  if (!file) return undefined;
  const samples = (probe.sibling('time.dat')?.size ?? NaN) / TIME_BYTES;
  return { header: readIntanHeader(file), headerFile, samples };
}

function sessionOf(probe: Probe): Session | undefined {
  const names = probe.siblings();
  if (!sessionsByFolder.has(names))
    sessionsByFolder.set(
      names,
      unlessUnreadable(() => findSession(probe)),
    );
  return sessionsByFolder.get(names);
}

function readTimes(probe: Probe, { header }: Session): Reading {
  return readRecording(probe, {
    offset: 0,
    shape: evenChannels(sampleType('signed', 32), 1),
    recordSeconds: 1 / header.rate,
    facts: () => ({ channels: [{ name: 'Sample number', ...UNSCALED }] }),
  });
}

/** Here the amplifiers' samples are signed, and slower signals are repeated up to their rate. */
function readChannels(probe: Probe, session: Session, channels: IntanChannel[]): Reading {
  const { header, samples } = session;
  const isSigned = channels[0]?.signal === 'amplifier';
  const shape = evenChannels(isSigned ? INT16 : sampleType('unsigned', 16), channels.length);
  // The low band may be thinned by a power of two, which only the files' lengths tell.
  const thinning = 2 ** Math.round(Math.log2((samples * 2 * channels.length) / probe.size));
  const scaleOfChannel = ({ signal }: IntanChannel): Scale => {
    if (signal === 'amplifier') return scaleOf(AMPLIFIER_MICROVOLTS, 0, 'µV');
    // Auxiliary inputs that were saved among the amplifiers are shown as they are stored.
    return isSigned ? UNSCALED : scaleOfSignal(header, signal);
  };
  const reading = readRecording(probe, {
    offset: 0,
    shape,
    recordSeconds: (/^low/i.test(probe.name) ? thinning : 1) / header.rate,
    facts: () => ({
      channels: channels.map((one) => ({ name: one.name, ...scaleOfChannel(one) })),
    }),
  });
  if (channels[0]?.signal !== 'auxiliary') return reading;
  // As a channel of its own, each repeat is predicted exactly.
  const repeats = evenChannels(shape.sample, AUXILIARY_PERIOD * channels.length);
  const length = probe.size - (probe.size % unitBytes(repeats));
  return length > 0 ? codedAs([{ offset: 0, length, shape: repeats }], reading) : reading;
}

function readSignalFile(probe: Probe, session: Session, signal: Signal): Reading {
  const own = wordsOf(session.header, signal);
  // For NeuroScope, the auxiliary inputs can be saved after the amplifiers.
  const joined = [...own, ...channelsOf(session.header, 'auxiliary')];
  const isJoined = signal === 'amplifier' && probe.size === 2 * joined.length * session.samples;
  return readChannels(probe, session, isJoined ? joined : own);
}

function readerOf(probe: Probe, stem: string, session: Session): (() => Reading) | undefined {
  if (stem === 'time') return () => readTimes(probe, session);
  const signal = SIGNAL_FILES.get(stem);
  if (signal) {
    const isListed = channelsOf(session.header, signal).length > 0;
    return isListed ? () => readSignalFile(probe, session, signal) : undefined;
  }
  const [prefix, signals = []] = CHANNEL_FILES.find(([names]) => names.test(stem)) ?? [];
  const channel = signals
    .flatMap((one) => channelsOf(session.header, one))
    .find(({ nativeName }) => nativeName.toLowerCase() === stem.slice(stem.indexOf('-') + 1));
  if (!prefix || !channel) return undefined;
  const samples = { headBytes: 0, sampleBytes: 2 };
  return () => {
    const reading = readChannels(probe, session, [channel]);
    return channel.signal === 'amplifier'
      ? withOtherChannels(probe, reading, prefix, samples)
      : reading;
  };
}

export const recogniseIntanDat: Recogniser = (_head, probe) => {
  const { stem, extension } = splitName(probe.name);
  const session = extension === 'dat' ? sessionOf(probe) : undefined;
  const read = session && readerOf(probe, stem, session);
  if (!read) return undefined;
  const { header, headerFile } = session;
  return { kind: 'recording', format: `Intan ${header.family}`, headerFile, read };
};
