import prettyBytes from 'pretty-bytes';
import type { VerifyReport } from './reports.js';

/** Control, direction and stray-byte codes, which could move a cursor or disguise a name. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const STRAY_BYTES = /[\udc80-\udcff]/u;
const WORTH_RAISING = 1.25;

/** Text with every unprintable character written as an escape. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x80 || STRAY_BYTES.test(character)
      ? `\\x${(code & 0xff).toString(16).padStart(2, '0')}`
      : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

export function grouped(count: number): string {
  // Loading a locale would add a tenth to a short job's time.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function sized(bytes: number): string {
  return prettyBytes(bytes);
}

export function ratio(originalBytes: number, packedBytes: number): string {
  return packedBytes > 0 ? (originalBytes / packedBytes).toFixed(2) : '';
}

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
