import picomatch from 'picomatch';
import { nameOf, type PathText } from './path-text.js';

/** A glob without a slash matches a name at any depth. */
export function globMatcher(glob: string): (path: PathText) => boolean {
  const pattern = glob.replace(/(?<=.)\/$/, '');
  const matches = picomatch(pattern, { dot: true, nonegate: true });
  if (!pattern.includes('/')) return (path) => matches(nameOf(path));
  // A path may be given with or without its source's name.
  return (path) => matches(path) || matches(path.slice(path.indexOf('/') + 1));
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
