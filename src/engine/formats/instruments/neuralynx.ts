// Neuralynx: 16 KiB of `-Name value` lines, then records of one size.
import type { Probe } from '../../layout/byte-source.js';
import {
  Unreadable,
  decimal,
  decimals,
  readBuffer,
  uint64At,
  type Reading,
  type Recogniser,
} from '../reading.js';
import { evenChannels } from '../recording.js';
import { scaleOf, type Scale } from '../scale.js';
import { splitName } from '../sidecar.js';
import { withOtherChannels } from './channel-files.js';
import { INT16 } from './fields.js';
import { readPackets, readStamped, stampWords } from './stamped.js';

const HEADER_BYTES = 16 * 1024;
const SIGNATURE = /^\W*#+ *Neuralynx/i;
const CHANNEL_FILES = /\.ncs$/i;
/** A continuous record has a time in microseconds, a channel, a rate and a count, then its samples. */
const Continuous = { rate: 12, count: 16, headBytes: 20, samples: 512 } as const;
/** A spike's has a time, a channel, a cell and eight features, then each point of each wire. */
const Spike = { headBytes: 48, points: 32 } as const;

/** The extension that goes with each size of record. */
const EXTENSIONS = new Map([
  [1044, 'ncs'],
  [112, 'nse'],
  [176, 'nst'],
  [304, 'ntt'],
  [184, 'nev'],
  [1828, 'nvt'],
]);
const WIRES = new Map([
  ['nse', 1],
  ['nst', 2],
  ['ntt', 4],
]);
const NO_SAMPLES = new Map([
  ['nev', 'It holds events, and no samples.'],
  ['nvt', 'It holds positions from a video tracker, and no samples.'],
]);

type Settings = Map<string, string>;

function settingsOf(probe: Probe): Settings {
  const text = readBuffer(probe, 0, HEADER_BYTES).toString('latin1');
  const lines = text.matchAll(/^[ \t]*-(\w+)[ \t:]+([^\r\n\0]*)/gm);
  return new Map(
    Array.from(lines, ([, name = '', value = '']) => [name.toLowerCase(), value.trim()]),
  );
}

function scalesOf(settings: Settings, wires: number): Scale[] {
  const volts = decimals(settings.get('adbitvolts'));
  const sign = settings.get('inputinverted')?.toLowerCase() === 'true' ? -1 : 1;
  return Array.from({ length: wires }, (_, wire) =>
    scaleOf(sign * 1e6 * (volts[wire] ?? volts[0] ?? NaN), 0, 'µV'),
  );
}

/** The rate that the first record states, if that looks like a continuous one. */
function rateOfFirstRecord(probe: Probe): number {
  const record = readBuffer(probe, HEADER_BYTES, Continuous.headBytes);
  const isSound =
    record.length === Continuous.headBytes &&
    record.readUInt32LE(Continuous.count) <= Continuous.samples;
  return isSound ? record.readUInt32LE(Continuous.rate) : NaN;
}

function readContinuous(probe: Probe, settings: Settings): Reading {
  const { headBytes, samples } = Continuous;
  const name = settings.get('acqentname') || '1';
  const rate = decimal(settings.get('samplingfrequency')) || rateOfFirstRecord(probe);
  const reading = readStamped(probe, {
    offset: HEADER_BYTES,
    sample: INT16,
    fields: [
      ...stampWords(headBytes / 2),
      ...scalesOf(settings, 1).map((scale) => ({ name, ...scale, samples })),
    ],
    recordSeconds: samples / rate,
    secondsOf: (stamp) => uint64At(stamp, 0) / 1e6,
  });
  return withOtherChannels(probe, reading, CHANNEL_FILES, { headBytes, sampleBytes: 2 * samples });
}

function readSpikes(probe: Probe, settings: Settings, wires: number): Reading {
  const { headBytes, points } = Spike;
  if (probe.size === HEADER_BYTES) throw new Unreadable('It holds no spike.');
  const packets = { offset: HEADER_BYTES, headBytes, sampleBytes: 2 * points * wires };
  return readPackets(probe, packets, () => ({
    shape: evenChannels(INT16, wires),
    recordSeconds: 1 / decimal(settings.get('samplingfrequency')),
    facts: () => ({
      channels: scalesOf(settings, wires).map((scale, at) => ({
        name: `Wire ${at + 1}`,
        ...scale,
      })),
    }),
  }));
}

export const recogniseNeuralynx: Recogniser = (head, probe) => {
  const { extension } = splitName(probe.name);
  // Programs that export these files may leave the header blank.
  const isSigned = SIGNATURE.test(head.toString('latin1', 0, 64));
  if (!isSigned && !(extension === 'ncs' && rateOfFirstRecord(probe) > 0)) return undefined;
  const settings = settingsOf(probe);
  const type = EXTENSIONS.get(decimal(settings.get('recordsize'))) ?? extension;
  const [wires, reason] = [WIRES.get(type), NO_SAMPLES.get(type)];
  if (reason) return { kind: 'other', format: 'Neuralynx', read: () => ({ reason }) };
  if (wires) {
    const read = (): Reading => readSpikes(probe, settings, wires);
    return { kind: 'recording', format: 'Neuralynx spikes', read };
  }
  if (type !== 'ncs') return undefined;
  return { kind: 'recording', format: 'Neuralynx', read: () => readContinuous(probe, settings) };
};
