// The headers of Blackrock's NSx files, and of Ripple's NFx, which holds floats in the same layout.
import type { Probe } from '../../../layout/byte-source.js';
import type { RecordingShape } from '../../../layout/shape.js';
import {
  bounded,
  readBuffer,
  readExactly,
  sampleType,
  startsWith,
  unlessUnreadable,
} from '../../reading.js';
import { MAX_CHANNELS, evenChannels } from '../../recording.js';
import type { ChannelFacts } from '../../recording-facts.js';
import { UNSCALED, scaleOf } from '../../scale.js';
import { fileBeside, splitName } from '../../sidecar.js';
import { INT16, textAt, unitOf } from '../fields.js';

/** A sampling period counts ticks of this rate, whatever the stamps count. */
const TICKS_A_SECOND = 30_000;

/** Version 2.1 has only a list of electrodes. */
const Old = { period: 24, count: 28, end: 32 } as const;
const At = {
  major: 8,
  dataOffset: 10,
  period: 286,
  stampRate: 290,
  origin: 294,
  count: 310,
  end: 314,
} as const;
const Channel = { id: 2, label: 4, digital: 22, analog: 26, unit: 30, end: 66 } as const;
const Nev = { count: 332, end: 336, entryBytes: 32, id: 8, nanovolts: 12 } as const;
/** The step of the analog inputs overflows its 16 bits in a NEV file. */
const [OVERFLOWED_NANOVOLTS, ANALOG_NANOVOLTS] = [21_516, 152_592.547];

export interface NsxHeader {
  offset: number;
  shape: RecordingShape;
  recordSeconds: number;
  channels(): ChannelFacts[];
}

export interface StampedNsxHeader extends NsxHeader {
  stampBytes: 4 | 8;
  stampRate: number;
  /** Milliseconds since 1970. */
  origin: number;
}

/** Each electrode's step, from the file of events that was recorded with the samples. */
function nanovoltsBeside(probe: Probe): Map<number, number> {
  const steps = new Map<number, number>();
  const file = fileBeside(probe, `${splitName(probe.name).stem}.nev`);
  const bytes = file && unlessUnreadable(() => readBuffer(file, 0, MAX_CHANNELS * Nev.entryBytes));
  if (!bytes || bytes.length < Nev.end) return steps;
  const end = Math.min(bytes.length, Nev.end + bytes.readUInt32LE(Nev.count) * Nev.entryBytes);
  for (let at = Nev.end; at + Nev.entryBytes <= end; at += Nev.entryBytes) {
    if (!startsWith(bytes, 'NEUEVWAV', at)) continue;
    const step = bytes.readUInt16LE(at + Nev.nanovolts);
    steps.set(
      bytes.readUInt16LE(at + Nev.id),
      step === OVERFLOWED_NANOVOLTS ? ANALOG_NANOVOLTS : step,
    );
  }
  return steps;
}

export function readOldHeader(probe: Probe): NsxHeader {
  const head = readExactly(probe, 0, Old.end);
  const shape = evenChannels(INT16, head.readUInt32LE(Old.count));
  const electrodes = readExactly(probe, Old.end, 4 * shape.channels.length);
  return {
    offset: Old.end + electrodes.length,
    shape,
    recordSeconds: head.readUInt32LE(Old.period) / TICKS_A_SECOND,
    channels() {
      const steps = nanovoltsBeside(probe);
      return shape.channels.map((_, at) => {
        const id = electrodes.readUInt32LE(4 * at);
        return { name: String(id), ...scaleOf((steps.get(id) ?? NaN) / 1000, 0, 'µV') };
      });
    },
  };
}

function channelFacts(entry: Buffer, isFloat: boolean): ChannelFacts {
  const spanOf = (at: number): number => entry.readInt16LE(at + 2) - entry.readInt16LE(at);
  const slope = spanOf(Channel.analog) / spanOf(Channel.digital);
  const intercept = entry.readInt16LE(Channel.analog) - entry.readInt16LE(Channel.digital) * slope;
  const unit = unitOf(textAt(entry, Channel.unit, 16));
  return {
    name: textAt(entry, Channel.label, 16) || String(entry.readUInt16LE(Channel.id)),
    ...(isFloat ? { ...UNSCALED, unit } : scaleOf(slope, intercept, unit)),
  };
}

export function readHeader(probe: Probe): StampedNsxHeader {
  const head = readExactly(probe, 0, At.end);
  const isFloat = startsWith(head, 'NEUCDFLT');
  const shape = evenChannels(
    isFloat ? sampleType('float', 32) : INT16,
    head.readUInt32LE(At.count),
  );
  const entries = readExactly(probe, At.end, Channel.end * shape.channels.length);
  const [year = 0, month = 0, , day, hour, minute, second, millisecond] = Array.from(
    { length: 8 },
    (_, at) => head.readUInt16LE(At.origin + 2 * at),
  );
  return {
    offset: bounded('data offset', head.readUInt32LE(At.dataOffset), At.end + entries.length),
    shape,
    recordSeconds: head.readUInt32LE(At.period) / TICKS_A_SECOND,
    stampBytes: startsWith(head, 'BRSMPGRP') || head.readUInt8(At.major) >= 3 ? 8 : 4,
    stampRate: head.readUInt32LE(At.stampRate),
    origin: Date.UTC(year, month - 1, day, hour, minute, second, millisecond),
    channels: () =>
      shape.channels.map((_, at) => channelFacts(entries.subarray(at * Channel.end), isFloat)),
  };
}
