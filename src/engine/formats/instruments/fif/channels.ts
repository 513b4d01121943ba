import type { ChannelFacts } from '../../recording-facts.js';
import { UNSCALED, scaleOf } from '../../scale.js';
import { textAt } from '../fields.js';

const At = { kind: 8, range: 12, calibration: 16, unit: 72, name: 80, end: 96 } as const;
const VOLT = 107;
/** EEG, EOG, EMG, ECG, and electrodes in or on the brain. */
const ELECTRODES = [2, 202, 302, 402, 802, 803, 902];

/** The file has SI units. Fields are shown in those of the trade. */
const UNITS = new Map<number, [unit: string, inSiUnit: number]>([
  [1, ['m', 1]],
  [3, ['s', 1]],
  [4, ['A', 1]],
  [5, ['K', 1]],
  [6, ['µM', 1e6]],
  [7, ['rad', 1]],
  [101, ['Hz', 1]],
  [VOLT, ['V', 1]],
  [109, ['Ω', 1]],
  [110, ['S', 1]],
  [112, ['fT', 1e15]],
  [114, ['°C', 1]],
  [117, ['V/m²', 1]],
  [201, ['fT/cm', 1e13]],
  [202, ['nAm', 1e9]],
  [210, ['px', 1]],
]);

export interface FifChannel {
  name: string;
  unit: string;
  /** From a count to volts at the converter, and from those to the unit. Only raw buffers hold counts. */
  range: number;
  calibration: number;
}

export function parseChannel(entry: Buffer): FifChannel {
  if (entry.length < At.end) return { name: '', unit: '', range: 1, calibration: 1 };
  const code = entry.readInt32BE(At.unit);
  const isElectrode = code === VOLT && ELECTRODES.includes(entry.readInt32BE(At.kind));
  const [unit, factor] = isElectrode ? ['µV', 1e6] : (UNITS.get(code) ?? ['', 1]);
  return {
    name: textAt(entry, At.name, At.end - At.name),
    unit,
    range: entry.readFloatBE(At.range),
    calibration: entry.readFloatBE(At.calibration) * factor,
  };
}

/** `step` and `origin` turn a stored value into what the calibration applies to. */
export function channelFacts(
  channel: FifChannel | undefined,
  at: number,
  step = 1,
  origin = 0,
): ChannelFacts {
  const name = channel?.name || String(at + 1);
  if (!channel) return { name, ...UNSCALED };
  return {
    name,
    ...scaleOf(step * channel.calibration, origin * channel.calibration, channel.unit),
  };
}
