import { counted, sized } from '../engine/base/wording.js';
import type {
  ArchiveInfo,
  Damage,
  FileReport,
  NeededPart,
  RewrittenPart,
} from '../engine/index.js';
import { partsAmount } from '../engine/part-words.js';
import { Exit, type Outcome } from './command.js';

export const LOST_KEY =
  'It is encrypted. If all of its keys are lost, nobody can get the data back.';

export const isFileReport = ({ type }: FileReport): boolean => type === 'file';

export function damageLines(damage: Damage[]): string[] {
  return damage.map(({ what }) => `Damage: ${what}`);
}

/** Only `verify` looks at all the damage, so only it can promise anything. */
export function repairHint(damaged: boolean): string[] {
  return damaged ? ['"coldframe verify" tells whether "coldframe repair" can mend it.'] : [];
}

export function labelled(label: string, paths: string[]): string[] {
  return paths.map((path) => `${label}: ${path}`);
}

/** Whoever keeps copies of a set's parts must know which are outdated. */
export function replacedLines({ rewritten }: { rewritten: RewrittenPart[] }): string[] {
  return rewritten.map(({ name, replacedBy }) => `Replaced: ${name} by ${replacedBy.join(', ')}`);
}

export function rewrittenSentence({ rewritten }: { rewritten: RewrittenPart[] }): string {
  if (rewritten.length === 0) return 'No part had to be written again.';
  return `${counted(rewritten.length, 'part')} written again and verified. Send the new parts and the index to any copy of the set, and delete the old parts there.`;
}

export function matched(byContent: number, noun = 'file'): string {
  const but = byContent > 0 ? `, ${counted(byContent, 'gzip file')} by content only` : '';
  return `Every ${noun} was restored and matched${but}.`;
}

/** It follows an amount. */
export function inParts({ set }: ArchiveInfo): string {
  return set ? ` in ${counted(set.parts.length, 'part')}` : '';
}

export function partLines(label: string, parts: NeededPart[]): string[] {
  return parts.map(
    ({ name, bytes, files }) => `${label}: ${name} (${sized(bytes)}, ${counted(files, 'file')})`,
  );
}

/** The parts to recall. */
export function absenceLines(parts: NeededPart[]): string[] {
  if (parts.length === 0) return [];
  return [
    ...partLines('Not here', parts),
    `Bring back ${partsAmount(parts)}, and run this again. "coldframe list --parts" prints names for a script.`,
  ];
}

export function readOutcome<Result extends { damage: Damage[] }>(result: Result): Outcome {
  const { damage } = result;
  return {
    json: result,
    problems: [...damageLines(damage), ...repairHint(damage.length > 0)],
    exit: damage.length > 0 ? Exit.damage : Exit.done,
  };
}

export function storedBytesMatched(info: ArchiveInfo): string {
  const { archive, archiveBytes } = info;
  return `${archive} is whole: all ${sized(archiveBytes)}${inParts(info)} are as they were written. No file was decoded.`;
}
