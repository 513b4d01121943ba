import type { Entry } from './entries.js';

/** As on Linux, a longer chain of links is taken for a loop. */
const MOST_LINKS = 40;

export interface Selection {
  /** In the order of their paths. */
  entries: Entry[];
  /** Those of them that are only folders on the way to the rest. */
  around: Set<Entry>;
  notFound: string[];
  /** Whether a path lies in what was asked for or linked to, or above such a thing that is absent. */
  touches: (path: string) => boolean;
}

export function isBelow(path: string, top: string): boolean {
  return path === top || path.startsWith(`${top}/`);
}

/** A path and the folders above it. The empty path is the archive's top. */
function lineage(path: string): string[] {
  return ['', ...path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'))];
}

/** Where a path leads, unless that is outside the archive. The entries on the way go into `passed`. */
export function endOf(
  path: string,
  byPath: Map<string, Entry>,
  passed?: Set<Entry>,
): string | undefined {
  const [ahead, behind] = [path.split('/'), [] as string[]];
  for (let links = 0, name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    if (name === '..' && behind.pop() === undefined) return undefined;
    if (['', '.', '..'].includes(name)) continue;
    const entry = byPath.get([...behind, name].join('/'));
    if (entry) passed?.add(entry);
    const target = entry?.linkTarget?.toString('latin1');
    if (target === undefined) behind.push(name);
    else if (target.startsWith('/') || ++links > MOST_LINKS) return undefined;
    else ahead.unshift(...target.split('/'));
  }
  return behind.join('/');
}

/** The entries at and below `paths`, or all. With `toRestore`, also what they need to be usable. */
export function select(all: Entry[], paths: string[], toRestore: boolean): Selection {
  if (paths.length === 0)
    return { entries: all, around: new Set(), notFound: [], touches: () => true };
  const byPath = new Map(all.map((entry) => [entry.path, entry]));
  const below = new Map<string, Entry[]>();
  for (const entry of all) {
    for (const top of lineage(entry.path)) {
      if (!below.get(top)?.push(entry)) below.set(top, [entry]);
    }
  }

  const [chosen, passed, tops] = [new Set<Entry>(), new Set<Entry>(), new Set<string>()];
  const follow = (path: string): string | undefined => endOf(path, byPath, passed);
  const take = (top?: string): boolean => {
    if (top === undefined) return false;
    if (!tops.has(top)) below.get(top)?.forEach((entry) => chosen.add(entry));
    tops.add(top);
    return below.has(top);
  };

  const notFound = paths.filter(
    (path) => ![take(path), toRestore && take(follow(path))].includes(true),
  );
  // A set's iterator also visits what is added meanwhile.
  for (const { path, linkTarget } of toRestore ? chosen : []) if (linkTarget) take(follow(path));
  const links = [...passed].filter(({ linkTarget }) => linkTarget).map(({ path }) => path);
  const onTheWay = new Set([
    ...links,
    ...[...tops].filter((top) => !below.has(top)).flatMap(lineage),
  ]);
  return {
    entries: all.filter((entry) => chosen.has(entry) || passed.has(entry)),
    around: new Set(
      [...passed].filter((entry) => !chosen.has(entry) && !entry.file && !entry.linkTarget),
    ),
    notFound,
    touches: (path) => onTheWay.has(path) || lineage(path).some((top) => tops.has(top)),
  };
}
