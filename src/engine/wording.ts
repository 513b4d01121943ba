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
    : 'Not all of the damage can be mended; "repair" mends what it can.';
}

/** Whether an archive can be mended, and how much damage it can now survive. */
export function protectionSentence(
  report: Pick<VerifyReport, 'protection' | 'parityPercent'>,
): string {
  const { mendable, survivesBytes, fullBytes } = report.protection;
  const stretch = `bad stretch or cut-off end of ${sized(survivesBytes)}`;
  const unprotected = report.parityPercent === 0;
  if (mendable === false && unprotected) {
    return 'It has no repair data to mend that with; "extract" restores the untouched files.';
  }
  if (mendable !== null) {
    const margin = survivesBytes > 0 ? `a further ${stretch}` : 'no further damage for certain';
    return `${mendingSentence(mendable)}${mendable ? ` Until then it can survive ${margin}.` : ''}`;
  }
  if (unprotected) return 'It has no repair data: "protect" adds some.';
  if (survivesBytes === 0) return 'Its repair data covers only part of it: "protect" covers all.';
  const worthRaising = fullBytes > WORTH_RAISING * survivesBytes;
  return `It can survive a ${stretch}${worthRaising ? ` at its weakest commit; "protect" would raise that to ${sized(fullBytes)}` : ''}.`;
}
