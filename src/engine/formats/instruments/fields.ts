import { decimal, sampleType } from '../reading.js';
import { clockOf, type Clock } from '../recording-facts.js';

export const INT16 = sampleType('signed', 16);

const ISO_TIME = /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d):([\d.]+)/;

/** A text of fixed width, up to its first zero. */
export function textAt(bytes: Buffer, at: number, width: number): string {
  const [text = ''] = bytes.toString('latin1', at, at + width).split('\0', 1);
  return text.trim();
}

/** Instruments write `uV`. */
export function unitOf(text: string): string {
  return text.replace(/^u(?=[A-Z]$)/, 'µ');
}

/** From a date and a time as ISO 8601 writes them. */
export function clockOfText(text = ''): Clock | undefined {
  const [, ...numbers] = ISO_TIME.exec(text)?.map(decimal) ?? [];
  return clockOf(numbers.slice(3), numbers);
}

/** From a count of milliseconds since 1970. */
export function clockOfInstant(milliseconds: number): Clock | undefined {
  const instant = new Date(milliseconds);
  return milliseconds > 0 && instant.getTime() ? clockOfText(instant.toISOString()) : undefined;
}
