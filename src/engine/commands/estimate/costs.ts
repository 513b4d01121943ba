import { sum } from '../../base/collections.js';
import type { Cost } from '../../codecs/file-tally.js';
import type { GzipForecast } from '../../reports.js';

/** What some part of a job is expected to take. Times are elapsed, on the job's threads. */
export type Costs = Omit<GzipForecast, 'choice'>;

export const NO_COSTS: Costs = { archiveBytes: 0, packMs: 0, restoreMs: 0 };

/** `a`, and `weight` times `b`. */
export function plus(a: Costs, b: Costs, weight = 1): Costs {
  return {
    archiveBytes: a.archiveBytes + weight * b.archiveBytes,
    packMs: a.packMs + weight * b.packMs,
    restoreMs: a.restoreMs + weight * b.restoreMs,
  };
}

export function frameBytesOf({ modelBytes, payloadBytes, otherBytes }: Cost): number {
  return modelBytes + payloadBytes + otherBytes;
}

/** Scales each part of a trial by its weight. The parts share the trial's time by their work. */
export function scaleTrial(
  parts: { cost: Cost; weight: number }[],
  elapsedMs: number,
  threads: number,
): Costs {
  const workOf = ({ encodeMs, recoveryMs }: Cost): number => encodeMs + recoveryMs;
  const allWork = sum(parts, ({ cost }) => workOf(cost));
  return {
    archiveBytes: sum(parts, ({ cost, weight }) => weight * frameBytesOf(cost)),
    packMs: elapsedMs * (sum(parts, ({ cost, weight }) => weight * workOf(cost)) / allWork || 1),
    restoreMs: sum(parts, ({ cost, weight }) => weight * cost.recoveryMs) / threads,
  };
}

/** At most `count` of the items, evenly spread. */
export function spread<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  return Array.from(
    { length: count },
    (_, index) => items[Math.floor(((index + 0.5) * items.length) / count)] as T,
  );
}
