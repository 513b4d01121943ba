import { exists } from '../../store/disk.js';

/** Renaming replaces a file without asking, and what has the name may have been added to since. */
export function keepApartFrom(name: string): string {
  return `Do not put it in place of ${name}, which may hold data that it lacks.`;
}

/** Says that complete work lies in the `.partial` of a path, which the user knows as `name`. */
export function notYetNamed(kind: 'an archive' | 'a set', path: string, name = path): string {
  const what = `${name}.partial is ${kind} that its job did not get to name.`;
  return exists(path)
    ? `${what} Verify it, then give it another name or delete it. ${keepApartFrom(name)}`
    : `${what} Verify it, then rename or delete it.`;
}
