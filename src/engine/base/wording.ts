import prettyBytes from 'pretty-bytes';

/** Control, direction and stray-byte codes, which could move a cursor or disguise a name. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const MOST_NAMED = 20;
const STRAY_BYTES = /[\udc80-\udcff]/u;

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

/** The first few items of a list that may be long. */
export function someOf(items: string[], separator = ', '): string {
  const more = items.length > MOST_NAMED ? ` (and ${grouped(items.length - MOST_NAMED)} more)` : '';
  return items.slice(0, MOST_NAMED).join(separator) + more;
}

const MOST_LISTED = 20;

/** Such as "1, 2, 5", or the first of many "and more". */
export function listed(numbers: number[]): string {
  return `${numbers.slice(0, MOST_LISTED).join(', ')}${numbers.length > MOST_LISTED ? ' and more' : ''}`;
}

export function sized(bytes: number): string {
  return prettyBytes(bytes);
}

export function ratio(originalBytes: number, packedBytes: number): string {
  return packedBytes > 0 ? (originalBytes / packedBytes).toFixed(2) : '';
}
