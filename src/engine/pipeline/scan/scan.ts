import { sep } from 'node:path';
import { ColdframeError, attempt } from '../../base/errors.js';
import { globMatcher } from '../../base/globs.js';
import type { PathText } from '../../base/path-text.js';
import { omissionReason } from '../../omission-reasons.js';
import type { Omission } from '../../reports.js';
import { requireRoomFor } from '../../runtime/entry-limit.js';
import { namesInFolder, realPath } from '../../store/disk.js';
import { linkTargetAt } from '../../store/links.js';
import { sourcePlace } from '../../store/source-place.js';
import type { Job } from '../job.js';
import { APPEARED, CHANGED_LATE, uncheckable } from './changed-since.js';
import { Gatherer } from './gatherer.js';
import { Walk, lacking, otherThan, type ScanRoot, type Sighting } from './walk.js';

export type Gathered = Pick<Gatherer, 'files' | 'others' | 'omitted' | 'guards'>;

export interface Scan extends Gathered {
  /** The sources' names in the archive. */
  names: PathText[];
  /** The files and folders that links among the sources lead to. */
  linkedTo: Set<PathText>;
  /** Looks again, for names that have appeared since and links that have changed. */
  lookAgain: () => Promise<Omission[]>;
}

/** A source's name in the archive, which is its last component, and its place on disk. */
export function locateSource(source: string): [name: PathText, location: string] {
  const [name, location] = attempt(`read ${source}`, () => sourcePlace(source));
  if (!source || !name)
    throw new ColdframeError('usage', `"${source}" has no name to keep in the archive.`);
  return [name, location];
}

export function nameSources(sources: string[]): Map<PathText, string> {
  if (sources.length === 0) throw new ColdframeError('usage', 'Name at least one source.');
  const named = new Map<PathText, string>();
  for (const [name, location] of sources.map(locateSource)) {
    if (named.has(name)) {
      throw new ColdframeError(
        'usage',
        `Two sources are named ${name}. Pack their parent folder, or rename one.`,
      );
    }
    named.set(name, location);
  }
  return named;
}

export function excluder(globs: string[]): (path: PathText) => boolean {
  const matchers = globs.map((glob) => globMatcher(glob));
  return (path) => matchers.some((matches) => matches(path));
}

/** Follows links among the sources to the paths that the archive holds their targets under. */
export class LinkTargets {
  private readonly realRoots: [ScanRoot, string][];

  constructor(
    roots: ScanRoot[],
    private readonly isHeld: (path: PathText, root: ScanRoot) => boolean,
  ) {
    const real = ({ location }: ScanRoot): string => {
      const path = attempt(`read ${location}`, () => realPath(location));
      // The top of a drive ends in a separator.
      return path.endsWith(sep) ? path.slice(0, -1) : path;
    };
    this.realRoots = roots.map((root) => [root, real(root)]);
  }

  /** Those paths, or why the archive will not hold the link's data. */
  of({ path, location }: Pick<Sighting, 'path' | 'location'>): PathText[] | Omission {
    let target: string;
    try {
      target = realPath(location);
    } catch {
      return lacking(path, omissionReason('linksToNothing'));
    }
    const held = this.realRoots.flatMap(([root, real]) => {
      const name = root.path + target.slice(real.length).replaceAll(sep, '/');
      return (target + sep).startsWith(real + sep) && this.isHeld(name, root) ? [name] : [];
    });
    return held.length > 0 ? held : lacking(path, omissionReason('linksOutside'));
  }
}

/** A folder or link, without the stats that there is no need to keep. */
type Watched = Pick<Sighting, 'path' | 'location' | 'root' | 'names' | 'linkTarget'>;

/** What has appeared in a folder since it was sighted, or the link if it has changed. */
export function changesAt(
  { path, location, root, names, linkTarget }: Watched,
  isForeign: (location: string) => boolean,
): Omission[] {
  try {
    if (!names) return linkTargetAt(location) === linkTarget ? [] : [lacking(path, CHANGED_LATE)];
    const known = new Set(names);
    return namesInFolder(location)
      .filter((name) => !known.has(name) && !root.isExcluded(`${path}/${name}`))
      .filter((name) => isForeign(location + sep + name))
      .map((name) => lacking(`${path}/${name}`, APPEARED));
  } catch (error) {
    return [lacking(path, uncheckable(error))];
  }
}

/** Walks the roots. `archives` are the files that the job writes, which it must not read. */
async function scanRoots(roots: ScanRoot[], job: Job, archives: string[]): Promise<Scan> {
  job.begin('scanning');
  const [walk, gatherer] = [new Walk(archives), new Gatherer()];
  const { files, others, omitted, guards } = gatherer;
  const watched: Watched[] = [];
  for (const source of roots) {
    for (const found of walk.from(source)) {
      const taken = gatherer.take(found);
      if (!taken || !('stats' in found)) continue;
      const { path, location, root, names, linkTarget } = found;
      if (names || linkTarget !== undefined)
        watched.push({ path, location, root, names, linkTarget });
      requireRoomFor(files.length);
      await ('size' in taken ? job.advance(taken.size, 1) : job.advance());
    }
  }

  const linkedTo = new Set<PathText>();
  const links = watched.filter(({ names }) => !names);
  if (links.length > 0) {
    const held = new Set(
      [...files.map((file) => file.attributes), ...others].map(({ path }) => path),
    );
    const targets = new LinkTargets(roots, (path) => held.has(path));
    for (const found of links.map((link) => targets.of(link))) {
      if (Array.isArray(found)) for (const target of found) linkedTo.add(target);
      else omitted.push(found);
    }
  }
  const lookAgain = async (): Promise<Omission[]> => {
    const isForeign = otherThan(archives);
    const late: Omission[][] = [];
    for (const one of watched) {
      late.push(changesAt(one, isForeign));
      await job.advance();
    }
    return late.flat();
  };
  const names = roots.map(({ path }) => path);
  return { names, files, others, omitted, guards, linkedTo, lookAgain };
}

/** Each source under its own name, to be walked with these options. */
export function rootsOf(
  sources: Iterable<[name: PathText, location: string]>,
  { exclude = [], followLinks = false, skipOwners }: Job['options'],
): ScanRoot[] {
  const isExcluded = excluder(exclude);
  return Array.from(sources, ([path, location]) => ({
    path,
    location,
    isExcluded,
    follows: () => followLinks,
    owners: skipOwners ? 'skipped' : 'kept',
  }));
}

export async function scan(sources: string[], job: Job, archives: string[] = []): Promise<Scan> {
  return scanRoots(rootsOf(nameSources(sources), job.options), job, archives);
}
