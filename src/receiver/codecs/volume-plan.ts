// docs/format/volume.md, "Plan" and "Streams"
import { sum, times, unzigzag, type Reader } from '../readers.js';
import { must } from '../refusal.js';
import { LANES } from './lanes.js';

const [MAX_COLUMNS, MAX_SEGMENTS, MAX_THRESHOLD] = [2 ** 19, 256, 32_767];
const [MAX_PHASES, MAX_STREAMS, MIN_BAND] = [32, 64, 32];
const [CLASSES, STATED_TAPS] = [4, 19];
export const WEIGHT_BITS = 12;

export interface Segment {
  end: number;
  lag: number;
  thresholds: number[];
  /** By class, then by tap. */
  weights: number[][];
}

/** The image that one stream codes. */
export interface Part {
  phase: number;
  /** The plane's column for its first, and the plane's row for each of its rows. */
  left: number;
  rows: number[];
  columns: number;
  samples: number;
  width: number;
  lanes: number;
  turns: number;
}

interface Division {
  columns: number;
  band: number;
  phases: number;
  parts: Part[];
}

export interface Plan extends Division {
  flip: number;
  border: number;
  background: number;
  standIn: number;
  /** The lanes of the first stream, in whose turns the segments are measured. */
  lanes: number;
  segments: Segment[];
}

export const wrap = (value: number): number => (value << 16) >> 16;
const readCount = (reader: Reader): number => reader.golomb(6);

function readSegment(reader: Reader, before: Segment | undefined): Segment {
  const start = before?.end ?? 0;
  const end = start + readCount(reader) + 1;
  const lag = readCount(reader) + 2;
  const thresholds = times(CLASSES - 1, () => readCount(reader));
  const rising = thresholds.every((one, at) => one <= (thresholds[at + 1] ?? MAX_THRESHOLD));
  must(rising && lag <= start + 2, 'a segment is malformed');
  const weights = times(CLASSES, (kind) => {
    const order = reader.bits(3);
    const stated = times(STATED_TAPS, (index) =>
      wrap((before?.weights[kind]?.[index + 1] ?? 0) + 4 * unzigzag(reader.golomb(order))),
    );
    return [wrap(2 ** WEIGHT_BITS - sum(stated)), ...stated];
  });
  return { end, lag, thresholds, weights };
}

function readDivision(reader: Reader, samples: number, version: number): Division {
  const columns = readCount(reader) + 1;
  const rowCount = Math.ceil(samples / columns);
  const isDivided = version > 1 && reader.bits(1) === 1;
  const [panel = columns, band = rowCount, phases = 1] = isDivided
    ? times(3, () => readCount(reader) + 1)
    : [];
  const panels = Math.ceil(columns / panel);
  const goodBands = band >= Math.max(MIN_BAND, 2 * phases) && (phases - 1) * band < rowCount;
  must(columns <= MAX_COLUMNS && panel <= columns && band <= rowCount, 'a plane is too small');
  must(phases <= MAX_PHASES && panels * phases <= MAX_STREAMS, 'a plane has too many streams');
  must(
    (panels === 1 || samples % columns === 0) && (phases === 1 || goodBands),
    'a plane cannot be so divided',
  );

  const rowsByPhase = times(phases, (): number[] => []);
  for (let row = 0; row < rowCount; row++) rowsByPhase[Math.floor(row / band) % phases]?.push(row);
  const parts = times(panels, (index) => index * panel).flatMap((left) =>
    rowsByPhase.map((rows, phase): Part => {
      const own = Math.min(panel, columns - left);
      const missing = rows.at(-1) === rowCount - 1 ? rowCount * columns - samples : 0;
      const width = Math.max(3, Math.ceil(own / LANES));
      const lanes = Math.ceil(own / width);
      const turns = rows.length + lanes - 1;
      return {
        phase,
        left,
        rows,
        columns: own,
        samples: rows.length * own - missing,
        width,
        lanes,
        turns,
      };
    }),
  );
  const places = sum(parts.map(({ width, turns }) => LANES * width * turns));
  must(places <= 4 * samples + 65_536, 'a plane has an impossible shape');
  return { columns, band, phases, parts };
}

export function readPlan(reader: Reader, samples: number, version: number): Plan {
  const division = readDivision(reader, samples, version);
  const flip = reader.bits(1) * 0x8000;
  const border = wrap(reader.bits(16));
  const hasBackground = reader.bits(1) === 1;
  const background = hasBackground ? wrap(reader.bits(16)) : 0;
  const standIn = hasBackground ? wrap(reader.bits(16)) : 0;

  const lanes = division.parts[0]?.lanes ?? 0;
  const turns = Math.ceil(samples / division.columns) + lanes - 1;
  const segments: Segment[] = [];
  for (let end = 0; end !== turns;) {
    const segment = readSegment(reader, segments.at(-1));
    end = segment.end;
    must(segments.push(segment) <= MAX_SEGMENTS && end <= turns, 'the segments overrun a plane');
  }
  reader.skipPadding();
  return { ...division, flip, border, background, standIn, lanes, segments };
}

export function segmentOf({ lanes, segments }: Plan, part: Part, turn: number): Segment {
  const row = turn - part.lanes + 1;
  const planeRow = row < 0 && part.phase === 0 ? row : (part.rows[Math.max(row, 0)] ?? 0);
  return segments.find(({ end }) => planeRow + lanes - 1 < end) as Segment;
}

/** The phase whose image holds a stream's references, and how many rows up they lie in it. */
export function referenceOf(
  { band, phases }: Plan,
  phase: number,
  lag: number,
): [phase: number, up: number] {
  const rounds = Math.ceil((Math.floor(lag / band) - phase) / phases);
  return [phase + rounds * phases - Math.floor(lag / band), rounds * band + (lag % band)];
}
