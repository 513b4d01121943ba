import picomatch from 'picomatch';
import { nameOf, parentOf, type PathText } from './path-text.js';

const LONGEST_RANGE = 10_000;
const NO_MATCH = '(?!)';
const FOR_FOLDERS = /(?<=.)\/(\*\*\/?)?$/s;

/** A glob without a slash matches a name at any depth. */
export function globMatcher(
  glob: string,
  dialect: picomatch.PicomatchOptions = {},
): (path: PathText) => boolean {
  const pattern = glob.replace(/(?<=.)\/$/, '');
  const matches = picomatch(pattern, { dot: true, nonegate: true, windows: false, ...dialect });
  if (!pattern.includes('/')) return (path) => matches(nameOf(path));
  // A path may be given with or without its source's name.
  return (path) => matches(path) || matches(path.slice(path.indexOf('/') + 1));
}

/** `{08..11}` as a shell reads it. Picomatch would make a class of single characters of it. */
function numbersBetween(from: string, to: string, step: unknown): string {
  const count = Number(to) - Number(from) + 1;
  if (!/^\d+ \d+$/.test(`${from} ${to}`) || typeof step === 'string') return NO_MATCH;
  if (count < 1 || count > LONGEST_RANGE) return NO_MATCH;
  const width = /^0./.test(from) ? from.length : 0;
  const numbers = Array.from({ length: count }, (_, at) => String(Number(from) + at));
  return `(?:${numbers.map((number) => number.padStart(width, '0')).join('|')})`;
}

/**
 * Whether a glob matches a path, or a folder that it lies in. Only `*`, `?`, `[]` and `{}` are special,
 * so that `*(1).dcm` means what it says: such a glob may decide what is erased. As in a shell, one that
 * ends in a slash matches only folders.
 */
export function selectingMatcher(glob: string): (path: PathText, isFolder?: boolean) => boolean {
  const plain = glob.replace(/\\.|[()|+"]/gs, (text) => {
    if (text.length === 1) return `\\${text}`;
    // Picomatch would take `\d` and its like as a regular expression does.
    return text.replace(/\\(?=[a-z0-9])/i, '');
  });
  const isForFolders = FOR_FOLDERS.test(glob);
  const dialect = {
    noextglob: true,
    posix: true,
    fastpaths: false,
    flags: 's',
    expandRange: numbersBetween,
  };
  const matches = globMatcher(plain, dialect);
  const matchesAny = (path: PathText): boolean =>
    path !== '' && (matches(path) || matchesAny(parentOf(path)));
  // Paths come in order, so most have the folder of the one before.
  let last = { folder: '', matches: false };
  return (path, isFolder = false) => {
    const folder = parentOf(path);
    if (folder !== last.folder) last = { folder, matches: matchesAny(folder) };
    return last.matches || ((isFolder || !isForFolders) && matches(path));
  };
}

export function hasWildcard(text: string): boolean {
  return /[*?]|\[.+\]|\{.*(?:,|\.\.).*\}/s.test(text);
}

/** Gives the value of the last glob that matches a path, or a folder that it lies in. */
export function globTable<Value>(
  rules: readonly (readonly [glob: string, Value])[] = [],
): (path: PathText) => Value | undefined {
  const matchers = rules.map(([glob, value]) => ({ matches: globMatcher(glob), value }));
  return (path) => {
    if (matchers.length === 0) return undefined;
    const paths = path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'));
    return matchers.findLast(({ matches }) => paths.some((one) => matches(one)))?.value;
  };
}
