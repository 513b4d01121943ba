import type { Clock, RecordingDescription } from '../../../contract/inspect.js';
import { count } from '../../lib/format.js';
import { roundStep } from './geometry.js';

type TimeUnit = RecordingDescription['timeUnit'];

const LEAST_TICK_PIXELS = 54;
const PIXELS_PER_DIGIT = 8;
const LEAST_CLOCK_TICK_PIXELS = 90;
const DAY = 86_400;
/** The round steps of a clock, in seconds. */
const CLOCK_STEPS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

const seconds = new Intl.NumberFormat('en', { maximumFractionDigits: 5 });

export function timeLabel(time: number, unit: TimeUnit): string {
  return unit === 'samples' ? `sample ${count(Math.round(time))}` : `${seconds.format(time)} s`;
}

function momentOf(time: number, clock: Clock): string {
  const midnight = clock.date ? Date.parse(clock.date) : 0;
  return new Date(midnight + Math.round(1000 * (clock.seconds + time))).toJSON() ?? '';
}

/** The time of day on the recorder's clock, to the millisecond. */
export function clockLabel(time: number, clock: Clock): string {
  return momentOf(time, clock).replace(/^.*T|\.?0*Z$/g, '');
}

export function dateLabel(time: number, clock: Clock): string {
  return clock.date ? momentOf(time, clock).replace(/T.*/, '') : '';
}

/**
 * Reads `95.5`, `1:35.5` or `0:01:35.5` as a time from the start. With a clock, `14:05` or
 * `14:05:30` is a time of day: the one nearest to `near`, where the recording has it on several days.
 */
export function parseTime(
  text: string,
  duration: number,
  clock: Clock | null,
  near: number,
): number {
  // A comma before three digits parts thousands, as the view writes them. Another is a decimal comma.
  const plain = text
    .replace(/^sample|s$|\s/gi, '')
    .replace(/(?<=^[1-9][\d,]*),(?=\d{3}(\D|$))/g, '');
  const parts = plain
    .replace(',', '.')
    .split(':')
    .map((part) => (/^[\d.]+$/.test(part) ? Number(part) : NaN));
  if (parts.length > 3) return NaN;
  const inSeconds = (sixties: number[]): number =>
    sixties.reduce((sum, part) => sum * 60 + part, 0);
  if (!clock || parts.length === 1) return inSeconds(parts);
  const first = (((inSeconds([...parts, 0].slice(0, 3)) - clock.seconds) % DAY) + DAY) % DAY;
  const days = Math.min(Math.round((near - first) / DAY), Math.floor((duration - first) / DAY));
  return first + Math.max(0, days) * DAY;
}

export function timeTicks(
  start: number,
  span: number,
  width: number,
  unit: TimeUnit,
  clock: Clock | null,
): { time: number; label: string }[] {
  // Far into a recording, and zoomed in, a label needs more digits and so more room.
  const digits = Math.max(0, Math.log10((start + span) / span));
  const pixels = clock ? LEAST_CLOCK_TICK_PIXELS : LEAST_TICK_PIXELS + PIXELS_PER_DIGIT * digits;
  const least = (span * pixels) / width;
  let step = roundStep(Math.max(least, unit === 'samples' ? 1 : clock ? 0.001 : 0));
  if (clock && step > 10)
    step = CLOCK_STEPS.find((round) => round >= least) ?? DAY * Math.ceil(least / DAY);
  const origin = clock?.seconds ?? 0;
  const first = Math.ceil((origin + start) / step);
  return Array.from(
    { length: Math.floor((origin + start + span) / step) - first + 1 },
    (_, index) => {
      const time = (first + index) * step - origin;
      if (clock)
        return { time, label: (step >= DAY && dateLabel(time, clock)) || clockLabel(time, clock) };
      return { time, label: unit === 'samples' ? count(time) : timeLabel(time, unit) };
    },
  );
}
