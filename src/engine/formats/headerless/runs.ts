// Finds records in which each channel has a run of samples.
import { groupsOf, sum } from '../../base/collections.js';
import { measures } from '../../layout/measures.js';
import { MAX_CHANNELS } from '../recording.js';
import { channelRuns, modulo, plainLayout, widthOf, type SampleLayout } from './sample-layout.js';
import { formatLayout } from './stated-layout.js';
import { basicPeriods, commonestPlace, type Stretch } from './stretch.js';

/** Shorter pieces of a record are fields of a stamp. */
const MIN_RUN = 8;
/** Channels of shorter runs are worth nothing unless it is known where they go on. */
const MIN_LONE_RUN = 256;
/** A run may seem to go on in one of the next few by chance. */
const FEW_CHANNELS = 8;
const MOST_SKIPPED_RUNS = 1024;
const COMPARED_ENDS = 128;
const LEAST_SEEN_ENDS = 8;
/** More lengths than this are the features of a signal, and not its channels. */
const MOST_LENGTHS = 8;
/** A channel goes on where the step is smaller, by this many bits, than to most other runs. */
const LEAST_RESUMPTION_GAIN = 0.3;
/** Of two gaps that are this nearly as good, the shorter is the record's. */
const RESUMPTION_TOLERANCE = 0.1;
/** A stamp is at most this share of its record. */
const STAMP_SHARE = 1 / 8;

/** A record as runs, of which the first starts at `first` in the signal. */
interface Division {
  first: number;
  runs: number[];
}

const total = (runs: number[]): number => sum(runs, (run) => run);

const isTidy = ({ runs }: Division): boolean => new Set(runs).size <= MOST_LENGTHS;

/** The length that most runs have. */
function usualRun(runs: number[]): number {
  const long = runs.filter((run) => run >= MIN_RUN);
  const groups = groupsOf(long.length > 0 ? long : runs, (run) => run);
  return groups.sort((a, b) => b.length - a.length || total(b) - total(a))[0]?.[0] ?? 1;
}

/** Undoes the boundaries that chance has put inside runs, and adds those that did not show. */
function evenedOut(found: number[]): number[] {
  const usual = usualRun(found);
  const runs: number[] = [];
  for (const run of found) {
    const last = runs.at(-1) ?? usual;
    const completes = last % usual !== 0 && last !== run && (last + run) % usual === 0;
    const length = completes ? (runs.pop() ?? 0) + run : run;
    if (length % usual !== 0 || usual < MIN_RUN) runs.push(length);
    else for (let left = length; left > 0; left -= usual) runs.push(usual);
  }
  return runs;
}

function divide(stretch: Stretch, period: number): Division {
  const boundaries = [...measures().findBoundaries(stretch.signal, period)];
  const [first = commonestPlace(stretch, period)] = boundaries;
  const runs = boundaries.map((at, index) => (boundaries[index + 1] ?? first + period) - at);
  return { first, runs: runs.length > 0 ? evenedOut(runs) : [period] };
}

/** Some places in the first half of the signal where a usual run ends. */
function runEnds({ signal, jumps }: Stretch, { first, runs }: Division): Uint32Array {
  const [usual, half] = [usualRun(runs), signal.length >> 1];
  // Jumps that are seen hold even where odd runs shift the usual ones.
  const isJump = new Set(jumps);
  const seen = jumps.filter((at) => at < half && isJump.has(at - usual));
  if (runs.length === 1 && seen.length >= LEAST_SEEN_ENDS) return seen.subarray(0, COMPARED_ENDS);
  const all: number[] = [];
  for (let [at, index] = [first, 0]; at < half; index++) {
    const run = runs[index % runs.length] ?? 1;
    at += run;
    if (run === usual && at < half) all.push(at);
  }
  const count = Math.min(all.length, COMPARED_ENDS);
  return Uint32Array.from(
    { length: count },
    (_, at) => all[Math.floor((at * all.length) / count)] ?? 1,
  );
}

/** The length of the record after which the usual runs go on, if they show that. */
function findRecord(stretch: Stretch, division: Division): number | undefined {
  const [{ signal, distances }, { runs }] = [stretch, division];
  const [usual, half] = [usualRun(runs), signal.length >> 1];
  const ends = runEnds(stretch, division);
  const skips = Math.min(MOST_SKIPPED_RUNS, Math.floor(half / usual));
  const multiples = Array.from({ length: skips }, (_, count) => count * usual);
  // Where a stamp or an odd channel is all that lies between, the gap may be short.
  const others = [...distances].flatMap((distance) => [distance, distance - usual]);
  const inRecord = runs
    .slice(0, COMPARED_ENDS)
    .map((_, at) => total(runs.slice(0, at + 1)) - usual);
  const gaps = [...new Set([...multiples, ...others, ...inRecord, total(runs) - usual])]
    .filter((gap) => gap >= 0 && gap < half)
    .sort((a, b) => a - b);
  if (ends.length === 0 || gaps.length === 0) return undefined;
  const bits = gaps.map((gap) => measures().resumptionBits(signal, ends, gap));
  const sorted = bits.toSorted((a, b) => a - b);
  const [least = 0, median = 0] = [sorted[0], sorted[sorted.length >> 1]];
  if (median - least < LEAST_RESUMPTION_GAIN) return undefined;
  const limit = least + RESUMPTION_TOLERANCE * (median - least);
  return (gaps[bits.findIndex((one) => one <= limit)] ?? 0) + usual;
}

/** The same record from its odd runs on, where those lie together, and how many samples they hold. */
function fromOddRuns({ first, runs }: Division): Division & { odd: number } {
  const usual = usualRun(runs);
  const index = Math.max(
    0,
    runs.findIndex((run, at) => run !== usual && runs.at(at - 1) === usual),
  );
  const turned = [...runs.slice(index), ...runs.slice(0, index)];
  const odd = turned.indexOf(usual);
  const areTogether = turned.slice(odd).every((run) => run === usual);
  return { first: first + total(runs.slice(0, index)), runs: turned, odd: areTogether ? odd : 0 };
}

/** The record with its odd runs as a stamp, if they can be one, and then with them as channels. */
function layoutsOf({ start, sample }: Stretch, division: Division): SampleLayout[] {
  const { first, runs, odd } = fromOddRuns(division);
  const isUsable = runs.length >= 2 && runs.length < MAX_CHANNELS && usualRun(runs) >= MIN_RUN;
  if (!isUsable || !isTidy(division)) return [];
  const width = widthOf(sample);
  const layout = plainLayout(channelRuns(sample, runs), start + first * width);
  const stamp = total(runs.slice(0, odd));
  if (stamp === 0 || stamp > STAMP_SHARE * total(runs)) return [layout];
  // One channel between stamps is found more exactly by the stamps' bytes.
  if (runs.length - odd < 2) return [];
  return [{ ...layout, shape: channelRuns(sample, runs.slice(odd)), stamp: stamp * width }, layout];
}

/** Each run of the file as a channel of its own, in one record or a few. */
function loneRuns(
  { start, sample }: Stretch,
  first: number,
  run: number,
  size: number,
): SampleLayout {
  const runBytes = run * widthOf(sample);
  const offset = modulo(start + first * widthOf(sample), runBytes);
  const count = Math.floor((size - offset) / runBytes);
  const channels = Math.max(1, Math.floor(count / Math.ceil(count / MAX_CHANNELS)));
  return plainLayout(channelRuns(sample, new Array<number>(channels).fill(run)), offset);
}

function layoutsFrom(stretch: Stretch, division: Division, size: number): SampleLayout[] {
  const { first, runs } = division;
  const usual = usualRun(runs);
  const isEven = runs.every((run) => run === usual);
  const record = findRecord(stretch, division);
  const lone = isEven && usual >= MIN_LONE_RUN ? [loneRuns(stretch, first, usual, size)] : [];
  if (record === undefined) return [...layoutsOf(stretch, division), ...lone];
  if (isEven && record % usual === 0) {
    const even = { first, runs: new Array<number>(record / usual).fill(usual) };
    return [...layoutsOf(stretch, even), ...(record / usual < FEW_CHANNELS ? lone : [])];
  }
  const whole = record === total(runs) ? [] : layoutsOf(stretch, divide(stretch, record));
  if (record < total(runs) && total(runs) % record === 0) return whole;
  return [...whole, ...(isEven ? lone : layoutsOf(stretch, division))];
}

/** `stretch` is read as one channel, of a file of `size` bytes. */
export function layoutsWithRuns(stretch: Stretch, size: number): SampleLayout[] {
  const width = widthOf(stretch.sample);
  const ofBytes = stretch.recurrences.slice(0, 1).map(({ period }) => period / width);
  const periods = new Set([...ofBytes.filter(Number.isInteger), ...basicPeriods(stretch)]);
  const found = [...periods].flatMap((period) => {
    // The period may be one run or a whole record.
    const asRun = { first: commonestPlace(stretch, period), runs: [period] };
    const asRecord = divide(stretch, period);
    const isDivided = asRecord.runs.length > 1 && isTidy(asRecord);
    const isRecord = ofBytes.includes(period) && isDivided;
    const divisions = [...(isRecord ? [] : [asRun]), ...(isDivided ? [asRecord] : [])];
    return divisions.flatMap((division) => layoutsFrom(stretch, division, size));
  });
  const textOf = (layout: SampleLayout): string => formatLayout({ ...layout, offset: 0 });
  return groupsOf(found, textOf).flatMap((alike) => alike.slice(0, 1));
}
