import { sum } from '../base/collections.js';
import type { ByteSource } from '../layout/byte-source.js';
import { unitBytes, type RecordingShape } from '../layout/shape.js';
import {
  Unreadable,
  bounded,
  decimal,
  readBuffer,
  readExactly,
  sampleType,
  startsWith,
  type Reading,
  type Recogniser,
} from './reading.js';
import { MAX_CHANNELS, readRecording } from './recording.js';
import {
  clockOf,
  type ChannelFacts,
  type Clock,
  type RecordRun,
  type RecordingEvent,
} from './recording-facts.js';
import { scaleOf } from './scale.js';

/** The file's header has this length, and so has each signal's part of what follows it. */
const HEADER_BYTES = 256;

type Field = readonly [start: number, width: number];

const FILE_FIELDS = {
  recording: [88, 80],
  startDate: [168, 8],
  startTime: [176, 8],
  headerBytes: [184, 8],
  reserved: [192, 44],
  records: [236, 8],
  recordSeconds: [244, 8],
  signals: [252, 4],
} as const;

/** Each of these fields is written for all signals before the next field starts. */
const SIGNAL_FIELDS = {
  label: [0, 16],
  unit: [96, 8],
  physicalMinimum: [104, 8],
  physicalMaximum: [112, 8],
  digitalMinimum: [120, 8],
  digitalMaximum: [128, 8],
  samples: [216, 8],
} as const;

type Signal = (field: keyof typeof SIGNAL_FIELDS) => string;

interface Storage {
  offset: number;
  bits: 16 | 24;
}

/** Enough of a record's first annotation to hold its start time. */
const ONSET_BYTES = 64;
/** A year has two digits, and the format dates from after this one. */
const EARLIEST_YEAR = 1985;
const TIMING = /^([+-][\d.]+)(?:[^\d.]([\d.]*))?$/;

/** A writer in C may leave anything behind a NUL. */
function textOf(header: Buffer, [start, width]: Field): string {
  return header
    .toString('latin1', start, start + width)
    .replace(/^\0+|\0.*/gs, '')
    .trim();
}

function readSignals(source: ByteSource, count: number): Signal[] {
  const table = readExactly(source, HEADER_BYTES, count * HEADER_BYTES);
  return Array.from({ length: count }, (_, index): Signal => (field) => {
    const [start, width] = SIGNAL_FIELDS[field];
    return textOf(table, [start * count + index * width, width]);
  });
}

function channelFacts(signal: Signal): ChannelFacts {
  const physicalMinimum = decimal(signal('physicalMinimum'));
  const digitalMinimum = decimal(signal('digitalMinimum'));
  const slope =
    (decimal(signal('physicalMaximum')) - physicalMinimum) /
    (decimal(signal('digitalMaximum')) - digitalMinimum);
  const intercept = physicalMinimum - digitalMinimum * slope;
  return { name: signal('label'), ...scaleOf(slope, intercept, signal('unit')) };
}

/** `firstOnset` is the fraction of a second that the header's start time leaves out. */
function clockIn(head: Buffer, firstOnset: number): Clock | undefined {
  const numbers = (field: Field): number[] => textOf(head, field).split(/\D+/).map(decimal);
  const [day = NaN, month = NaN, year = NaN] = numbers(FILE_FIELDS.startDate);
  const isWithheld = /^Startdate X( |$)/.test(textOf(head, FILE_FIELDS.recording));
  const date = [year + (1900 + year < EARLIEST_YEAR ? 2000 : 1900), month, day];
  const clock = clockOf(numbers(FILE_FIELDS.startTime), isWithheld ? [] : date);
  return clock && { ...clock, seconds: clock.seconds + firstOnset };
}

/** Each list is an onset, perhaps a duration, and its texts. One with no text only keeps time. */
export function* annotationsIn(bytes: Buffer, firstOnset: number): Generator<RecordingEvent> {
  for (const list of bytes.toString().split(/\0+/)) {
    const [timing = '', ...texts] = list.split('\x14');
    const [, onset, duration] = TIMING.exec(timing) ?? [];
    const time = decimal(onset) - firstOnset;
    for (const text of texts) if (text) yield { time, duration: decimal(duration) || 0, text };
  }
}

/** When a record starts, as its first annotation says. NaN if there is no annotation channel. */
function onsetOf(
  source: ByteSource,
  offset: number,
  shape: RecordingShape,
  record: number,
): number {
  const clock = shape.channels.findIndex((channel) => channel.opaque);
  if (clock < 0) return NaN;
  const within = unitBytes({ ...shape, channels: shape.channels.slice(0, clock) });
  const onset = readBuffer(source, offset + record * unitBytes(shape) + within, ONSET_BYTES);
  return parseFloat(onset.toString('latin1'));
}

/**
 * Every record of a discontinuous file states when it starts. Time never runs backwards, so records
 * that span no more than their own length hide no gap, and bisection finds the gaps in few reads.
 */
function findRecordRuns(
  source: ByteSource,
  offset: number,
  shape: RecordingShape,
  recordSeconds: number,
): RecordRun[] | undefined {
  if (!shape.channels.some((channel) => channel.opaque) || !(recordSeconds > 0)) return undefined;
  const recordBytes = unitBytes(shape);
  const startOf = (firstRecord: number): RecordRun => ({
    firstRecord,
    startSeconds: onsetOf(source, offset, shape, firstRecord),
  });
  const halfSample = recordSeconds / Math.max(...shape.channels.map(({ samples }) => samples)) / 2;

  const origin = startOf(0);
  const recordRuns = [{ firstRecord: 0, startSeconds: 0 }];
  const search = (from: RecordRun, to: RecordRun): void => {
    const records = to.firstRecord - from.firstRecord;
    if (!(to.startSeconds - from.startSeconds - records * recordSeconds > halfSample)) return;
    if (records === 1) {
      recordRuns.push({ ...to, startSeconds: to.startSeconds - origin.startSeconds });
      return;
    }
    const middle = startOf(from.firstRecord + Math.floor(records / 2));
    search(from, middle);
    search(middle, to);
  };
  search(origin, startOf(Math.floor((source.size - offset) / recordBytes) - 1));
  return recordRuns;
}

/**
 * Where the records start, and how wide a sample is. The signature and the count of signals say so,
 * unless the stated records fit the file exactly only with the other width or the stated offset.
 */
function storageOf(head: Buffer, size: number, usual: Storage, recordSamples: number): Storage {
  const samples = decimal(textOf(head, FILE_FIELDS.records)) * recordSamples;
  const stated = Math.max(decimal(textOf(head, FILE_FIELDS.headerBytes)), usual.offset);
  // A BDF file that was cut off may happen to fit 16 bits, so its signature is trusted.
  const candidates: Storage[] = [usual, { ...usual, offset: stated }, { ...usual, bits: 24 }];
  return candidates.find(({ offset, bits }) => offset + (samples * bits) / 8 === size) ?? usual;
}

function readEdf(head: Buffer, source: ByteSource, usualBits: 16 | 24, hasGaps: boolean): Reading {
  const count = decimal(textOf(head, FILE_FIELDS.signals));
  const signals = readSignals(source, bounded('signal count', count, 1, MAX_CHANNELS));
  const channels = signals.map((signal) => ({
    samples: bounded('count of samples in a record', decimal(signal('samples')), 0),
    opaque: /^[EB]DF Annotations/.test(signal('label')),
  }));
  if (channels.every((channel) => channel.opaque)) {
    throw new Unreadable('It holds annotations only.');
  }
  const usual = { offset: HEADER_BYTES * (count + 1), bits: usualBits };
  const { offset, bits } = storageOf(
    head,
    source.size,
    usual,
    sum(channels, ({ samples }) => samples),
  );
  const shape: RecordingShape = { kind: 'recording', sample: sampleType('signed', bits), channels };
  const recordSeconds = decimal(textOf(head, FILE_FIELDS.recordSeconds));
  return readRecording(source, {
    offset,
    shape,
    recordSeconds,
    facts() {
      const firstOnset = onsetOf(source, offset, shape, 0) || 0;
      const status = signals.findIndex((signal) => signal('label') === 'Status');
      return {
        channels: signals.map(channelFacts),
        recordRuns: hasGaps ? findRecordRuns(source, offset, shape, recordSeconds) : undefined,
        clock: clockIn(head, firstOnset),
        firstOnset,
        triggerChannel: bits === 24 && status >= 0 ? status : undefined,
      };
    },
  });
}

function fitsSignals(head: Buffer, headerBytes: number): boolean {
  const signals = decimal(textOf(head, FILE_FIELDS.signals));
  return signals > 0 && headerBytes === HEADER_BYTES * (signals + 1);
}

export const recogniseEdf: Recogniser = (head, probe) => {
  const isBdf = startsWith(head, 'BIOSEMI', 1);
  const headerBytes = textOf(head, FILE_FIELDS.headerBytes);
  // EDF's signature is only a padded zero, so a number must also stand where the header's size does.
  // Readers ignore the signature, so a size that fits the count of signals will do without it.
  const isEdf =
    /^\d+$/.test(headerBytes) &&
    (startsWith(head, '0       ') || fitsSignals(head, Number(headerBytes)));
  if (!isBdf && !isEdf) return undefined;
  const variant = /^[EB]DF\+([CD])/.exec(textOf(head, FILE_FIELDS.reserved))?.[1];
  return {
    kind: 'recording',
    format: (isBdf ? 'BDF' : 'EDF') + (variant ? '+' : ''),
    read: () => readEdf(head, probe, isBdf ? 24 : 16, variant === 'D'),
  };
};
