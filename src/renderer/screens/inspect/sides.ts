export type Side = 'original' | 'restored' | 'difference';

const USUAL_DIGITS = 6;
const ALL_DIGITS = 17;

function written(value: number, digits: number): string {
  if (Number.isNaN(value)) return 'no value';
  const size = Math.abs(value);
  const isExtreme = value !== 0 && (size < 1e-6 || size >= 1e16);
  // Every digit before the point counts, and so does the first after it.
  const wholeDigits = isExtreme ? 0 : String(Math.trunc(size)).length + 1;
  return (value + 0).toLocaleString('en', {
    maximumSignificantDigits: Math.max(digits, wholeDigits),
    notation: isExtreme ? 'scientific' : 'standard',
  });
}

/** One value of each side as text, with as many digits as it takes to tell the two apart. */
export function valueOn(side: Side, original: number | null, restored: number): string {
  if (original === null) return side === 'restored' ? written(restored, USUAL_DIGITS) : '';
  const isSame = original === restored || Object.is(original, restored);
  if (side === 'difference') return written(isSame ? 0 : original - restored, USUAL_DIGITS);
  let digits = USUAL_DIGITS;
  while (!isSame && digits < ALL_DIGITS && written(original, digits) === written(restored, digits))
    digits++;
  return written(side === 'original' ? original : restored, digits);
}

/** Values with their unit, which a missing one has no use for. */
export function withUnit(values: string, unit: string): string {
  return /\d/.test(values) ? `${values} ${unit}`.trim() : values;
}
