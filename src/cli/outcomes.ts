import { counted, sized } from '../engine/base/wording.js';
import type { ArchiveInfo, Damage, FileReport } from '../engine/index.js';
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

export function matched(files: FileReport[], noun = 'file'): string {
  const byContent = files.filter(({ check }) => check === 'content-matched').length;
  const but = byContent > 0 ? `, ${counted(byContent, 'gzip file')} by content only` : '';
  return `Every ${noun} was restored and matched${but}.`;
}

export function readOutcome<Result extends { damage: Damage[] }>(result: Result): Outcome {
  const { damage } = result;
  return {
    json: result,
    problems: [...damageLines(damage), ...repairHint(damage.length > 0)],
    exit: damage.length > 0 ? Exit.damage : Exit.done,
  };
}

export function storedBytesMatched({ archive, archiveBytes }: ArchiveInfo): string {
  return `${archive} is whole: all ${sized(archiveBytes)} are as they were written. No file was decoded.`;
}
