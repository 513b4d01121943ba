import prettyBytes from 'pretty-bytes';
import type { ListedName } from '../../contract/requests.js';
import { printable } from '../../contract/vocabulary.js';

const LOCALE = 'en';
const whole = new Intl.NumberFormat(LOCALE);
const rough = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 3 });
const threeDigits = new Intl.NumberFormat(LOCALE, {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const precise = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 6 });
const together = new Intl.ListFormat('en-GB');
const dateTime = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium', timeStyle: 'short' });

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const SHORTEST_MS = 0.1;

/** Text from a file or its name, with what would break the line or reorder it made visible. */
export const shown = printable;
export const count = whole.format;
export const roughly = rough.format;
export const precisely = precise.format;

export function bytes(value: number): string {
  return prettyBytes(Math.round(value));
}

export function plural(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Those of the amounts that are not zero, as in "2 files, 1 folder and 3 links". */
export function amounts(byNoun: Record<string, number>): string {
  const parts = Object.entries(byNoun).filter(([, amount]) => amount > 0);
  return together.format(parts.map(([noun, amount]) => plural(amount, noun)));
}

export function ratio(original: number, packed: number): string {
  if (original <= 0 || packed <= 0) return '';
  const times = original / packed;
  return `${times < 1 ? times.toFixed(2) : threeDigits.format(times)}×`;
}

export function percent(part: number, total: number): string {
  return `${rough.format(total > 0 ? (100 * part) / total : 0)}%`;
}

/** Blank for a time that is not known. */
export function duration(ms: number | null): string {
  if (ms === null) return '';
  if (ms < SHORTEST_MS) return `< ${SHORTEST_MS} ms`;
  if (ms < SECOND) return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
  if (ms < MINUTE) return `${(ms / SECOND).toFixed(ms < 10 * SECOND ? 1 : 0)} s`;
  const minutes = Math.floor((ms % HOUR) / MINUTE);
  if (ms < HOUR) return `${minutes} min ${Math.floor((ms % MINUTE) / SECOND)} s`;
  return `${Math.floor(ms / HOUR)} h ${minutes} min`;
}

/** A forecast, no more exact than it can be. */
export function forecast(ms: number): string {
  if (ms < SECOND) return 'under 1 s';
  if (ms < MINUTE) return `${Math.round(ms / SECOND)} s`;
  return ms < HOUR ? `${Math.round(ms / MINUTE)} min` : duration(ms);
}

export function moment(isoTime: string): string {
  return dateTime.format(new Date(isoTime));
}

export function nameOf(path: string): string {
  // Elsewhere than on Windows, a backslash may be part of a name.
  const separator = /^([a-z]:|\\)\\/i.test(path) ? /[\\/]/ : '/';
  return shown(path.split(separator).findLast((part) => part !== '') ?? path);
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? '' : '.');
}

/** A path, with the reason why it is listed if there is one. */
export function describeName(name: ListedName): string {
  return shown(typeof name === 'string' ? name : `${name.path} – ${name.reason}`);
}

/** The folder of a path in an archive, or the path itself at the archive's top. */
export function folderOf(path: string): string {
  return path.replace(/\/[^/]*$/, '');
}
