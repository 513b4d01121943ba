import { counted, sized } from './base/wording.js';
import type { PartStatus, PartVerdict, VerifyReport } from './reports.js';

const WORTH_RAISING = 1.25;

export function mendingSentence(mendable: boolean): string {
  return mendable
    ? 'All of the damage can be mended by "repair".'
    : 'Not all of the damage can be mended.';
}

export function survivalSentence(bytes: number): string {
  return bytes > 0
    ? `It can survive ${sized(bytes)} of damaged or missing bytes in a row, wherever they lie.`
    : 'Its repair data covers only part of it: "protect" covers all.';
}

const ABSENT: PartStatus[] = ['missing', 'unreadable', 'foreign', 'outdated'];

const STRAY =
  'Keep a stray that may hold what no other part does: bring back the newest index, use "reindex", or extract it alone. Any other stray holds nothing that this set needs: move it away.';

/** Whether an archive can be mended, and how much damage it can now survive. */
export function protectionSentence(
  report: Pick<VerifyReport, 'protection' | 'parityPercent'> & { parts?: PartVerdict[] },
): string {
  const having = (statuses: PartStatus[]): number =>
    report.parts?.filter(({ status }) => statuses.includes(status)).length ?? 0;
  const absent = having(ABSENT);
  const hasOnlyStrays = having(['stray']) > 0 && having(['damaged']) === 0;
  const outlook =
    absent === 0
      ? !(hasOnlyStrays && report.protection.mendable === false) && outlookSentence(report)
      : `"repair" cannot make up for ${counted(absent, 'part')}: bring back the right ${absent === 1 ? 'file' : 'files'}.`;
  const other = absent > 0 && report.parts?.some(({ mendable }) => mendable);
  return [outlook, other && '"repair" mends damage in the others.', having(['stray']) > 0 && STRAY]
    .filter(Boolean)
    .join(' ');
}

function outlookSentence(report: Pick<VerifyReport, 'protection' | 'parityPercent'>): string {
  const { mendable, repairable, survivesBytes, fullBytes } = report.protection;
  const unprotected = report.parityPercent === 0;
  if (mendable === false && !repairable) {
    const why = unprotected
      ? 'It has no repair data to mend that with'
      : 'The damage is more than its repair data can mend';
    return `${why}; "extract" restores the untouched files.`;
  }
  if (mendable !== null) {
    const margin =
      survivesBytes > 0 ? `${sized(survivesBytes)} more in a row` : 'no more for certain';
    const outlook = mendable
      ? `Until then it can survive ${margin}.`
      : '"repair" mends some of it.';
    return `${mendingSentence(mendable)} ${outlook}`;
  }
  if (unprotected) return 'It has no repair data: "protect" adds some.';
  const worthRaising = survivesBytes > 0 && fullBytes > WORTH_RAISING * survivesBytes;
  const raising = worthRaising ? ` "protect" would raise that to ${sized(fullBytes)}.` : '';
  return survivalSentence(survivesBytes) + raising;
}
