import type { RecordingDescription } from '../../../contract/inspect.js';
import { count } from '../../lib/format.js';
import { roundStep } from './geometry.js';

type TimeUnit = RecordingDescription['timeUnit'];

const MINUTE = 60;
const HOUR = 3600;
const PIXELS_PER_TICK = { seconds: 54, samples: 80 };
const CLOCK_STEPS = [15, 30, 60, 120, 300, 600, 900, 1800, HOUR];

const seconds = new Intl.NumberFormat('en', { maximumFractionDigits: 5 });
const clockSeconds = new Intl.NumberFormat('en', {
  minimumIntegerDigits: 2,
  maximumFractionDigits: 5,
});

export function timeLabel(time: number, unit: TimeUnit): string {
  return unit === 'samples' ? `sample ${count(Math.round(time))}` : `${seconds.format(time)} s`;
}

function tickLabel(time: number, unit: TimeUnit): string {
  if (unit === 'samples') return count(time);
  if (time < MINUTE) return `${seconds.format(time)} s`;
  const minutes = Math.floor((time % HOUR) / MINUTE);
  const start =
    time < HOUR ? minutes : `${Math.floor(time / HOUR)}:${clockSeconds.format(minutes)}`;
  return `${start}:${clockSeconds.format(time % MINUTE)}`;
}

function tickStep(least: number, unit: TimeUnit): number {
  if (unit === 'samples') return Math.max(1, roundStep(least));
  if (roundStep(least) <= 10) return roundStep(least);
  return CLOCK_STEPS.find((step) => step >= least) ?? HOUR * roundStep(least / HOUR);
}

export function timeTicks(
  start: number,
  span: number,
  width: number,
  unit: TimeUnit,
): { time: number; label: string }[] {
  const step = tickStep((span * PIXELS_PER_TICK[unit]) / width, unit);
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.floor((start + span) / step) - first + 1 }, (_, index) => {
    const time = (first + index) * step;
    return { time, label: tickLabel(time, unit) };
  });
}
