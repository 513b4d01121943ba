import type { RecordingDescription } from '../../../contract/inspect.js';
import { count } from '../../lib/format.js';
import { roundStep } from './geometry.js';

type TimeUnit = RecordingDescription['timeUnit'];

const LEAST_TICK_PIXELS = 54;
const PIXELS_PER_DIGIT = 8;

const seconds = new Intl.NumberFormat('en', { maximumFractionDigits: 5 });

export function timeLabel(time: number, unit: TimeUnit): string {
  return unit === 'samples' ? `sample ${count(Math.round(time))}` : `${seconds.format(time)} s`;
}

export function timeTicks(
  start: number,
  span: number,
  width: number,
  unit: TimeUnit,
): { time: number; label: string }[] {
  // Far into a recording, and zoomed in, a label needs more digits and so more room.
  const digits = Math.max(0, Math.log10((start + span) / span));
  const least = (span * (LEAST_TICK_PIXELS + PIXELS_PER_DIGIT * digits)) / width;
  const step = roundStep(unit === 'samples' ? Math.max(1, least) : least);
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.floor((start + span) / step) - first + 1 }, (_, index) => {
    const time = (first + index) * step;
    return { time, label: unit === 'samples' ? count(time) : timeLabel(time, unit) };
  });
}
