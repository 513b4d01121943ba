import { sum } from './base/collections.js';
import { counted, grouped, sized } from './base/wording.js';
import type { NeededPart, PieceInfo } from './reports.js';

const MOST_NAMED = 100;

export function pieceSentence({ entry, path, offset, length, fileBytes }: PieceInfo): string {
  return `${entry} is only a piece of ${path}: ${grouped(length)} of its ${grouped(fileBytes)} bytes, from byte ${grouped(offset)}. The rest is in other parts of the set.`;
}

export function partsAmount(parts: Pick<NeededPart, 'bytes'>[]): string {
  return `${counted(parts.length, 'part')}, ${sized(sum(parts, ({ bytes }) => bytes))}`;
}

export function absentPartsSentence(subject: string, parts: NeededPart[]): string {
  const names = parts.slice(0, MOST_NAMED).map(({ name, bytes }) => `${name} (${sized(bytes)})`);
  const more = parts.length > MOST_NAMED ? ' and more' : '';
  const verb = parts.length === 1 ? 'is' : 'are';
  return `${subject} needs ${counted(parts.length, 'part')} that ${verb} not here: ${names.join(', ')}${more}.`;
}
