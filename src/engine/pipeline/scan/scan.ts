import { lstatSync, statSync, type BigIntStats } from 'node:fs';
import { dirname, sep } from 'node:path';
import { pathFault, type Attributes } from '../../archive/catalog/entry.js';
import { MAGIC, startsLikeArchive } from '../../archive/header.js';
import { ColdframeError, attempt, causeOf } from '../../base/errors.js';
import { globMatcher } from '../../base/globs.js';
import { onDisk, type PathText } from '../../base/path-text.js';
import { LIMITS } from '../../frames/limits.js';
import { omissionReason } from '../../omission-reasons.js';
import type { Omission } from '../../reports.js';
import { requireRoomFor } from '../../runtime/entry-limit.js';
import { guardsAbove, hiddenGuards, type Guard } from '../../store/access.js';
import { diskProbe, folderListings, namesInFolder, realPath } from '../../store/disk.js';
import { linkTargetAt } from '../../store/links.js';
import { sourcePlace } from '../../store/source-place.js';
import type { Job } from '../job.js';
import { CHANGED_LATE, uncheckable } from './changed-since.js';
import { DiskInput, attributesOf, noteBelongings, type Owners } from './input.js';

export interface Scan {
  /** The sources' names in the archive. */
  names: PathText[];
  files: DiskInput[];
  /** Folders and links. */
  others: Attributes[];
  omitted: Omission[];
  /** The files and folders that links among the sources lead to. */
  linkedTo: Set<PathText>;
  /** What keeps people from the sources, besides their own permissions. */
  guards: Guard[];
  /** Looks again, for names that have appeared since and links that have changed. */
  lookAgain: () => Promise<Omission[]>;
}

/** A file or folder to walk, and how. */
export interface ScanRoot {
  /** Its path in the archive. */
  path: PathText;
  location: string;
  isExcluded: (path: PathText) => boolean;
  /** Whether the link at a path stands for what it points to. */
  follows: (path: PathText) => boolean;
  /** The archive's names for those in a folder on disk that go by another there. */
  archivedNames?: (folder: PathText, names: PathText[]) => Map<PathText, PathText>;
  /** Without this, the walk is not for packing. */
  owners?: Owners;
}

export const EXCLUDED = 'it was excluded';
export const APPEARED = 'it appeared while the job ran';

const BIG = { bigint: true } as const;
const IF_THERE = { ...BIG, throwIfNoEntry: false } as const;

function inodeOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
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

function isSource(location: string): ColdframeError {
  return new ColdframeError('usage', `${location} cannot be both a source and the archive.`);
}

export function excluder(globs: string[]): (path: PathText) => boolean {
  const matchers = globs.map((glob) => globMatcher(glob));
  return (path) => matchers.some((matches) => matches(path));
}

function inodesOf(archives: string[]): Set<string> {
  return new Set(
    archives.flatMap((path) => {
      const stats = attempt(`write ${path}`, () => statSync(onDisk(path), IF_THERE));
      return stats?.isFile() ? [inodeOf(stats)] : [];
    }),
  );
}

interface Place {
  path: PathText;
  location: string;
}

class Scanner {
  readonly found: Scan = {
    names: [],
    files: [],
    others: [],
    omitted: [],
    linkedTo: new Set(),
    guards: [],
    lookAgain: () => this.lookAgain(),
  };
  private readonly links: (Place & { linkTarget: PathText })[] = [];
  private readonly folders: (Place & { names: string[]; root: ScanRoot })[] = [];
  private readonly archiveInodes: Set<string>;
  private readonly realRoots = new Map<PathText, string>();
  private readonly firstNames = new Map<string, PathText>();
  private readonly openFolders = new Set<string>();
  private readonly guardedFolders = new Set<string>();
  private readonly listings = folderListings();

  constructor(
    private readonly job: Job,
    private readonly archives: string[],
  ) {
    this.archiveInodes = inodesOf(archives);
  }

  async source(root: ScanRoot): Promise<void> {
    const { path: name, location } = root;
    // A source that is itself a link was named for what it points to.
    const stats = attempt(`read ${location}`, () => statSync(onDisk(location), BIG));
    if (this.archiveInodes.has(inodeOf(stats))) throw isSource(location);
    attempt(`read ${location}`, () => {
      // The top of a drive ends in a separator.
      const real = realPath(location);
      this.realRoots.set(name, real.endsWith(sep) ? real.slice(0, -1) : real);
      this.noteGuardsAbove(location);
      if (stats.isDirectory()) namesInFolder(location);
      else if (stats.isFile()) new DiskInput(name, location, stats, this.listings).open().close();
      else throw new Error('it is neither a file nor a folder');
    });
    this.found.names.push(name);
    await this.take(name, location, stats, root, true);
  }

  /** Lists the links whose data the archive will not hold. */
  checkLinks(): void {
    if (this.links.length === 0) return;
    const { files, others } = this.found;
    const held = new Set(
      [...files.map((file) => file.attributes), ...others].map(({ path }) => path),
    );
    const heldAs = (target: string): PathText[] =>
      [...this.realRoots]
        .filter(([, root]) => (target + sep).startsWith(root + sep))
        .map(([name, root]) => name + target.slice(root.length).replaceAll(sep, '/'))
        .filter((path) => held.has(path));
    for (const { path, location } of this.links) {
      try {
        const targets = heldAs(realPath(location));
        for (const target of targets) this.found.linkedTo.add(target);
        if (targets.length === 0) this.omit(path, omissionReason('linksOutside'));
      } catch {
        this.omit(path, omissionReason('linksToNothing'));
      }
    }
  }

  private async lookAgain(): Promise<Omission[]> {
    const late: Omission[] = [];
    const report = (path: PathText, reason: string): void =>
      void late.push({ path, reason, missing: true });
    const recheck = (path: PathText, look: () => void): Promise<void> => {
      try {
        look();
      } catch (error) {
        report(path, uncheckable(error));
      }
      return this.job.advance();
    };

    for (const { path, location, linkTarget } of this.links) {
      await recheck(path, () => {
        if (linkTargetAt(location) !== linkTarget) report(path, CHANGED_LATE);
      });
    }
    const ownFiles = inodesOf(this.archives);
    for (const { path, location, names, root } of this.folders) {
      await recheck(path, () => {
        const known = new Set(names);
        for (const name of namesInFolder(location)) {
          if (known.has(name) || root.isExcluded(`${path}/${name}`)) continue;
          const stats = lstatSync(onDisk(location + sep + name), IF_THERE);
          if (stats && !ownFiles.has(inodeOf(stats))) report(`${path}/${name}`, APPEARED);
        }
      });
    }
    return late;
  }

  private omit(path: PathText, reason: string, missing = true): void {
    this.found.omitted.push({ path, reason, missing });
  }

  private async visit(path: PathText, location: string, root: ScanRoot): Promise<void> {
    if (root.isExcluded(path)) return this.omit(path, EXCLUDED, false);
    const fault = pathFault(path);
    if (fault) return this.omit(path, `its path ${fault}`);
    try {
      const stats = lstatSync(onDisk(location), BIG);
      const follow = stats.isSymbolicLink() && root.follows(path);
      const linked = follow ? this.linkedStats(location) : undefined;
      if (linked) this.noteGuardsAbove(location);
      await this.take(path, location, linked ?? stats, root, !!linked);
    } catch (error) {
      if (error instanceof ColdframeError) throw error;
      this.omit(path, `it cannot be read: ${causeOf(error)}`);
    }
  }

  private noteGuardsAbove(location: string): void {
    const real = realPath(location);
    if (this.guardedFolders.has(dirname(real))) return;
    this.guardedFolders.add(dirname(real));
    this.found.guards.push(...guardsAbove(real));
  }

  /** What a link points to, unless that is nothing or a folder that holds the link. */
  private linkedStats(location: string): BigIntStats | undefined {
    try {
      const stats = statSync(onDisk(location), BIG);
      return this.openFolders.has(inodeOf(stats)) ? undefined : stats;
    } catch {
      return undefined;
    }
  }

  private async take(
    path: PathText,
    location: string,
    stats: BigIntStats,
    root: ScanRoot,
    mayBeFollowed: boolean,
  ): Promise<void> {
    const owned = <Found extends Attributes>(attributes: Found): Found => {
      if (!root.owners) return attributes;
      const fault = noteBelongings(
        attributes,
        mayBeFollowed ? realPath(location) : location,
        stats,
        root.owners,
      );
      if (fault) this.omit(path, fault);
      return attributes;
    };
    if (!stats.isSymbolicLink())
      this.found.guards.push(...hiddenGuards(location, Number(stats.mode)));
    if (stats.isDirectory()) {
      this.found.others.push(owned(attributesOf(path, 'folder', stats)));
      await this.takeFolder(path, location, stats, root);
    } else if (stats.isSymbolicLink()) {
      const linkTarget = linkTargetAt(location);
      this.found.others.push(owned({ ...attributesOf(path, 'link', stats), linkTarget }));
      this.links.push({ path, location, linkTarget });
    } else if (!stats.isFile()) {
      this.omit(path, 'it is a device, pipe or socket, not a file');
    } else if (this.archiveInodes.has(inodeOf(stats))) {
      // Only an earlier archive may be replaced: any other file here is the user's data.
      if (!startsLikeArchive(diskProbe(location).read(0, MAGIC.length))) throw isSource(location);
      this.omit(path, 'it is the archive itself', false);
    } else if (stats.size > LIMITS.fileBytes) {
      this.omit(path, 'it is larger than 8 TiB');
    } else {
      const file = new DiskInput(path, location, stats, this.listings);
      owned(file.attributes);
      file.owners = root.owners;
      if (stats.nlink > 1n) {
        file.attributes.hardLink = this.firstNames.get(inodeOf(stats));
        if (file.attributes.hardLink === undefined) this.firstNames.set(inodeOf(stats), path);
      }
      requireRoomFor(this.found.files.push(file));
      await this.job.advance(file.size, 1);
    }
  }

  private async takeFolder(
    path: PathText,
    location: string,
    stats: BigIntStats,
    root: ScanRoot,
  ): Promise<void> {
    const names = namesInFolder(location);
    this.folders.push({ path, location, names, root });
    this.openFolders.add(inodeOf(stats));
    const archived = root.archivedNames?.(path, names);
    for (const name of names)
      await this.visit(`${path}/${archived?.get(name) ?? name}`, location + sep + name, root);
    this.openFolders.delete(inodeOf(stats));
    await this.job.advance();
  }
}

/** Walks the roots. `archives` are the files that the job writes, which it must not read. */
export async function scanRoots(roots: ScanRoot[], job: Job, archives: string[]): Promise<Scan> {
  job.begin('scanning');
  const scanner = new Scanner(job, archives);
  for (const root of roots) await scanner.source(root);
  scanner.checkLinks();
  return scanner.found;
}

/** Walks the sources, each under its own name and with the job's options. */
export async function scan(sources: string[], job: Job, archives: string[] = []): Promise<Scan> {
  const { exclude = [], followLinks = false, skipOwners } = job.options;
  const rules: Omit<ScanRoot, keyof Place> = {
    isExcluded: excluder(exclude),
    follows: () => followLinks,
    owners: skipOwners ? 'skipped' : 'kept',
  };
  const roots = Array.from(nameSources(sources), ([path, location]) => ({
    path,
    location,
    ...rules,
  }));
  return scanRoots(roots, job, archives);
}
