import { sized } from './base/wording.js';
import type { VerifyReport } from './reports.js';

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

/** Whether an archive can be mended, and how much damage it can now survive. */
export function protectionSentence(
  report: Pick<VerifyReport, 'protection' | 'parityPercent'>,
): string {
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
  const advice = worthRaising ? ` "protect" would raise that to ${sized(fullBytes)}.` : '';
  return survivalSentence(survivesBytes) + advice;
}
