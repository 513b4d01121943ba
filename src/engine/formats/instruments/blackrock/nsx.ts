// Blackrock NSx: multiplexed samples. From version 2.2 on they come in packets, a new one after each pause.
import type { Probe } from '../../../layout/byte-source.js';
import { unitBytes } from '../../../layout/shape.js';
import { Unreadable, startsWith, uint64At, type Reading, type Recogniser } from '../../reading.js';
import { readRecording } from '../../recording.js';
import type { RecordRun } from '../../recording-facts.js';
import { codedAs } from '../coded-as.js';
import { clockOfInstant } from '../fields.js';
import { runsOf, runsOfStamps } from '../pauses.js';
import {
  MAX_SEGMENTS,
  TOO_MANY_SEGMENTS,
  inOrder,
  joinsSeries,
  segmentRegions,
  viewSegments,
  wholeRecords,
  type Segment,
} from '../segments.js';
import { LEAST_PAUSE_SAMPLES, readPackets } from '../stamped.js';
import { windowed } from '../windowed.js';
import { readHeader, readOldHeader, type StampedNsxHeader } from './header.js';

const PACKET_MARK = 1;
/** Stamps this fine come from the Precision Time Protocol, and each sample has one. */
const NANOSECONDS = 1e9;

interface Packet {
  seconds: number;
  samples: number;
}

/** A packet starts with a mark, a stamp and a count of samples. */
const headBytesOf = ({ stampBytes }: StampedNsxHeader): number => 1 + stampBytes + 4;

function packetReader(probe: Probe, header: StampedNsxHeader): (at: number) => Packet | undefined {
  const read = windowed(probe);
  const { stampBytes, stampRate } = header;
  return (at) => {
    const head = read(at, headBytesOf(header));
    if (head.length < headBytesOf(header) || head[0] !== PACKET_MARK) return undefined;
    const stamp = stampBytes === 8 ? uint64At(head, 1) : head.readUInt32LE(1);
    return { seconds: stamp / stampRate, samples: head.readUInt32LE(1 + stampBytes) };
  };
}

function readStampedSamples(probe: Probe, header: StampedNsxHeader): Reading {
  const { offset, shape, recordSeconds } = header;
  const packets = { offset, headBytes: headBytesOf(header), sampleBytes: unitBytes(shape) };
  const packetAt = packetReader(probe, header);
  const secondsAt = (record: number): number =>
    packetAt(offset + record * (packets.headBytes + packets.sampleBytes))?.seconds ?? NaN;
  return readPackets(probe, packets, (count) => ({
    shape,
    recordSeconds,
    facts: () => ({
      channels: header.channels(),
      clock: clockOfInstant(header.origin),
      recordRuns: runsOfStamps(
        count,
        secondsAt,
        recordSeconds,
        LEAST_PAUSE_SAMPLES * recordSeconds,
      ),
    }),
  }));
}

function listPackets(probe: Probe, header: StampedNsxHeader): [Segment[], RecordRun[]] {
  const [segments, starts]: [Segment[], RecordRun[]] = [[], []];
  const recordBytes = unitBytes(header.shape);
  const packetAt = packetReader(probe, header);
  const { recordSeconds } = header;
  let due = NaN;
  for (let [at, firstRecord] = [header.offset, 0]; segments.length < MAX_SEGMENTS;) {
    const packet = packetAt(at);
    if (!packet) break;
    const offset = at + headBytesOf(header);
    // The count is written when a packet is closed, so it stays 0 after a crash.
    const isOpen =
      packet.samples === 0 && (packetAt(offset)?.samples ?? Infinity) * recordBytes > probe.size;
    const length = isOpen ? probe.size : packet.samples * recordBytes;
    const segment = wholeRecords({ offset, length }, recordBytes, probe.size);
    at = offset + length;
    if (segment.length === 0) continue;
    const isPaused = packet.seconds - due > LEAST_PAUSE_SAMPLES * recordSeconds;
    if (isPaused || !joinsSeries(segments.at(-1), segment, segments.length)) {
      segments.push(segment);
      starts.push({ firstRecord, startSeconds: packet.seconds });
    }
    firstRecord += segment.length / recordBytes;
    due = packet.seconds + (segment.length / recordBytes) * recordSeconds;
  }
  return [segments, starts];
}

function readNsx(probe: Probe): Reading {
  const header = readHeader(probe);
  const { offset, shape, recordSeconds } = header;
  const packetAt = packetReader(probe, header);
  if (probe.size >= offset + headBytesOf(header) && !packetAt(offset))
    throw new Unreadable('No packet of samples starts where its header ends.');
  const second = offset + headBytesOf(header) + unitBytes(shape);
  const areSingle = [offset, second].every((at) => packetAt(at)?.samples === 1);
  if (areSingle && header.stampRate === NANOSECONDS) return readStampedSamples(probe, header);

  const [segments, starts] = listPackets(probe, header);
  const view = viewSegments(probe, segments, {
    shape,
    recordSeconds,
    facts: () => ({
      channels: header.channels(),
      clock: clockOfInstant(header.origin),
      recordRuns: runsOf(starts, recordSeconds, LEAST_PAUSE_SAMPLES * recordSeconds),
    }),
  });
  const reason = segments.length === MAX_SEGMENTS ? TOO_MANY_SEGMENTS : undefined;
  return { ...codedAs(inOrder(segmentRegions(segments, shape, probe.size)), view), reason };
}

function readOldNsx(probe: Probe): Reading {
  const { channels, ...header } = readOldHeader(probe);
  return readRecording(probe, { ...header, facts: () => ({ channels: channels() }) });
}

const SIGNATURES: [signature: string, format: string, read: (probe: Probe) => Reading][] = [
  ['NEURALSG', 'Blackrock NSx', readOldNsx],
  ['NEURALCD', 'Blackrock NSx', readNsx],
  ['BRSMPGRP', 'Blackrock NSx', readNsx],
  ['NEUCDFLT', 'Ripple NFx', readNsx],
];

export const recogniseBlackrock: Recogniser = (head, probe) => {
  const [, format = '', read] = SIGNATURES.find(([signature]) => startsWith(head, signature)) ?? [];
  return read && { kind: 'recording', format, read: () => read(probe) };
};
