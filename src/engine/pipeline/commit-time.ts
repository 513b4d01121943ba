import { ColdframeError } from '../base/errors.js';

/** Whether the same input must give the same archive, which then holds nothing from a clock. */
export function isReproducible(): boolean {
  return !!process.env.SOURCE_DATE_EPOCH;
}

/** Seconds since 1970. SOURCE_DATE_EPOCH stands in for the clock. */
export function commitTime(): number {
  const stated = process.env.SOURCE_DATE_EPOCH;
  if (!stated) return Math.floor(Date.now() / 1000);
  if (/^\d{1,12}$/.test(stated)) return Number(stated);
  throw new ColdframeError('usage', 'SOURCE_DATE_EPOCH must be a whole number of seconds.');
}
