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

/** What no repair data can put right in a set. */
function partAdvice(parts: PartVerdict[]): string[] {
  const absent = parts.filter(({ status }) => ABSENT.includes(status)).length;
  const stray = parts.filter(({ status }) => status === 'stray').length;
  return [
    ...(absent > 0
      ? [
          `No repair makes up for ${counted(absent, 'part')}: bring back the right ${absent === 1 ? 'file' : 'files'}.`,
        ]
      : []),
    ...(stray > 0
      ? [
          'A stray part costs no file. Move it out of the set, or bring back the index that lists it.',
        ]
      : []),
  ];
}

/** Whether an archive can be mended, and how much damage it can now survive. */
export function protectionSentence(
  report: Pick<VerifyReport, 'protection' | 'parityPercent'> & { parts?: PartVerdict[] },
): string {
  const { mendable, repairable, survivesBytes, fullBytes } = report.protection;
  const advice = partAdvice(report.parts ?? []);
  if (advice.length > 0)
    return [...advice, ...(repairable ? ['"repair" mends some of the other damage.'] : [])].join(
      ' ',
    );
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
