import { sum } from './base/collections.js';
import { counted, sized } from './base/wording.js';
import type { NeededPart } from './reports.js';

const MOST_NAMED = 100;

export function partsAmount(parts: Pick<NeededPart, 'bytes'>[]): string {
  return `${counted(parts.length, 'part')}, ${sized(sum(parts, ({ bytes }) => bytes))}`;
}

export function absentPartsSentence(subject: string, parts: NeededPart[]): string {
  const names = parts.slice(0, MOST_NAMED).map(({ name, bytes }) => `${name} (${sized(bytes)})`);
  const more = parts.length > MOST_NAMED ? ' and more' : '';
  const verb = parts.length === 1 ? 'is' : 'are';
  return `${subject} needs ${counted(parts.length, 'part')} that ${verb} not here: ${names.join(', ')}${more}.`;
}
