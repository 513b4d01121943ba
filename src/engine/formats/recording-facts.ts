import type { Scale } from './scale.js';

export interface ChannelFacts extends Scale {
  name: string;
  /** The records by which its samples are stored later than those of the other channels. */
  skew?: number;
  /** It is part of a record's time stamp, count or marker, and is not shown. */
  isStamp?: boolean;
}

/** Records that follow each other without a pause, up to the next run's first. */
export interface RecordRun {
  firstRecord: number;
  startSeconds: number;
}

/** When a recording's first sample was taken, by the recorder's own clock. */
export interface Clock {
  /** As YYYY-MM-DD; null when the file states none. */
  date: string | null;
  /** Since midnight. */
  seconds: number;
}

/** A clock from a header's fields. There is none if they give no time of day. */
export function clockOf(
  [hour = NaN, minute = NaN, second = NaN]: number[],
  [year = NaN, month = NaN, day = NaN]: number[],
): Clock | undefined {
  const isWithin = (value: number, end: number): boolean => value >= 0 && value < end;
  if (!isWithin(hour, 24) || !isWithin(minute, 60) || !isWithin(second, 61)) return undefined;
  const date = new Date(Date.UTC(year, month - 1, day));
  const isDate = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1;
  return {
    date: isDate ? date.toISOString().replace(/T.*/, '') : null,
    seconds: (hour * 60 + minute) * 60 + second,
  };
}

/** An annotation, marker or trigger, in the recording's unit of time from its first sample. */
export interface RecordingEvent {
  time: number;
  duration: number;
  text: string;
}

/** Describes a file's one region, which has a recording's shape. */
export interface RecordingFacts {
  kind: 'recording';
  /** One for each channel of the shape. */
  channels: ChannelFacts[];
  /** Null when the file states no rate. */
  recordSeconds: number | null;
  /** Present when the recording may have gaps. */
  recordRuns?: RecordRun[];
  /** How many records there are, where that is not the region's count. */
  records?: number;
  /** The stored value that means that there is no sample. */
  noSample?: number;
  clock?: Clock;
  /** The events that lie outside the samples' file. */
  events?: () => Iterable<RecordingEvent>;
  /** The file beside it that holds them, if that is not its header. */
  eventFile?: string;
  /** The time that its annotation channels give to the first sample. */
  firstOnset?: number;
  /** The channel whose low 16 bits are trigger inputs. */
  triggerChannel?: number;
}
