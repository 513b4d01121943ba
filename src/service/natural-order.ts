const [ZERO, NINE, UPPER_A, UPPER_Z, TO_LOWER] = [0x30, 0x39, 0x41, 0x5a, 0x20];

const isDigit = (code: number): boolean => code >= ZERO && code <= NINE;
const folded = (code: number): number =>
  code >= UPPER_A && code <= UPPER_Z ? code + TO_LOWER : code;

function endOfDigits(text: string, start: number): number {
  let at = start;
  while (at < text.length && isDigit(text.charCodeAt(at))) at++;
  return at;
}

/**
 * Puts run-2 before run-10, and ignores the case of A to Z. The texts are the same before `start`.
 * `Intl.Collator` can do this too, but is too slow for a folder of a million names.
 */
export function compareNaturally(a: string, b: string, start = 0): number {
  let i = start;
  let j = start;
  while (i < a.length && j < b.length) {
    const x = a.charCodeAt(i);
    const y = b.charCodeAt(j);
    if (!isDigit(x) || !isDigit(y)) {
      if (x !== y && folded(x) !== folded(y)) return folded(x) - folded(y);
      i++;
      j++;
      continue;
    }
    const endA = endOfDigits(a, i);
    const endB = endOfDigits(b, j);
    while (i < endA && a.charCodeAt(i) === ZERO) i++;
    while (j < endB && b.charCodeAt(j) === ZERO) j++;
    if (endA - i !== endB - j) return endA - i - (endB - j);
    for (; i < endA; i++, j++) {
      const difference = a.charCodeAt(i) - b.charCodeAt(j);
      if (difference !== 0) return difference;
    }
  }
  return a.length - i - (b.length - j) || Number(a > b) - Number(a < b);
}
