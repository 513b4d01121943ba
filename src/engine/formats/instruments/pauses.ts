// Finds where a recording was paused, from the times that its parts state.
import type { RecordRun } from '../recording-facts.js';

/** A clock that runs faster than the stated rate looks like countless small pauses. */
const MOST_LOOKUPS = 4096;

/**
 * Keeps the starts that follow a pause, and counts time from the first. Where a clock was set back,
 * the recording carries straight on.
 */
export function runsOf(
  starts: RecordRun[],
  recordSeconds: number,
  leastPause: number,
): RecordRun[] | undefined {
  const runs = [{ firstRecord: 0, startSeconds: 0 }];
  let paused = 0;
  for (const [index, start] of starts.entries()) {
    const pause = pauseBetween(starts[index - 1] ?? start, start, recordSeconds);
    if (!(pause > leastPause && Number.isFinite(pause))) continue;
    const { firstRecord } = start;
    runs.push({ firstRecord, startSeconds: firstRecord * recordSeconds + (paused += pause) });
  }
  return recordSeconds > 0 && runs.length > 1 ? runs : undefined;
}

function pauseBetween(from: RecordRun, to: RecordRun, recordSeconds: number): number {
  return to.startSeconds - from.startSeconds - (to.firstRecord - from.firstRecord) * recordSeconds;
}

/** Bisects records that each state their time, so that few are read. The longer pauses come first. */
export function runsOfStamps(
  records: number,
  secondsAt: (record: number) => number,
  recordSeconds: number,
  leastPause: number,
): RecordRun[] | undefined {
  const read: RecordRun[] = [];
  const startOf = (firstRecord: number): RecordRun => {
    const start = { firstRecord, startSeconds: secondsAt(firstRecord) };
    read.push(start);
    return start;
  };
  const pauseIn = ([from, to]: [RecordRun, RecordRun]): number =>
    pauseBetween(from, to, recordSeconds);
  const afterPause = new Set<RecordRun>();
  const spans: [RecordRun, RecordRun][] = [[startOf(0), startOf(records - 1)]];
  for (let span = spans.pop(); span && read.length < MOST_LOOKUPS; span = spans.pop()) {
    const [from, to] = span;
    if (!(Math.abs(pauseIn(span)) > leastPause)) continue;
    if (to.firstRecord - from.firstRecord <= 1) {
      afterPause.add(to);
      continue;
    }
    const middle = startOf(Math.floor((from.firstRecord + to.firstRecord) / 2));
    const halves: typeof spans = [
      [from, middle],
      [middle, to],
    ];
    spans.push(...halves.sort((a, b) => pauseIn(a) - pauseIn(b)));
  }

  // Only the step between two neighbours is a pause. The rest is drift, and is left out.
  let paused = 0;
  const starts = read
    .sort((a, b) => a.firstRecord - b.firstRecord)
    .map((start, index) => {
      if (afterPause.has(start)) paused += pauseIn([read[index - 1] ?? start, start]);
      const { firstRecord } = start;
      return { firstRecord, startSeconds: firstRecord * recordSeconds + paused };
    });
  return runsOf(starts, recordSeconds, leastPause);
}
