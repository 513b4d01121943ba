import { closeSync, lstatSync, statSync, type BigIntStats } from 'node:fs';
import { sep } from 'node:path';
import { pathFault } from '../../archive/catalog/entry.js';
import { MAGIC, startsLikeArchive } from '../../archive/header.js';
import { looksLikeSet } from '../../archive/set/places.js';
import { ColdframeError, attempt, causeOf } from '../../base/errors.js';
import { onDisk, type PathText } from '../../base/path-text.js';
import { LIMITS } from '../../frames/limits.js';
import type { Omission } from '../../reports.js';
import { diskProbe, namesInFolder, openForReading } from '../../store/disk.js';
import { linkTargetAt } from '../../store/links.js';
import type { Owners } from './input.js';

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

/** A file, folder or link, as the walk found it. */
export interface Sighting {
  path: PathText;
  location: string;
  stats: BigIntStats;
  root: ScanRoot;
  /** Its location may be a link, and `stats` are of what that points to. */
  isFollowed: boolean;
  /** Of a folder that could be listed. */
  names?: string[];
  linkTarget?: PathText;
  /** The first path of the same inode. */
  hardLink?: PathText;
}

const BIG = { bigint: true } as const;
const IF_THERE = { ...BIG, throwIfNoEntry: false } as const;

function inodeOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

function isSource(location: string): ColdframeError {
  return new ColdframeError('usage', `${location} cannot be both a source and the archive.`);
}

function inodesOf(archives: string[]): Set<string> {
  return new Set(
    archives.flatMap((path) => {
      const stats = attempt(`write ${path}`, () => statSync(onDisk(path), IF_THERE));
      return stats?.isFile() || (stats && looksLikeSet(path)) ? [inodeOf(stats)] : [];
    }),
  );
}

/** Tells whether something is there, other than the archives as they are now. */
export function otherThan(archives: string[]): (location: string) => boolean {
  const ownFiles = inodesOf(archives);
  return (location) => {
    const stats = lstatSync(onDisk(location), IF_THERE);
    return !!stats && !ownFiles.has(inodeOf(stats));
  };
}

export function lacking(path: PathText, reason: string): Omission {
  return { path, reason, missing: true };
}

/** For a `catch` around a look at a source. */
export function unreadable(path: PathText, error: unknown): Omission {
  if (error instanceof ColdframeError) throw error;
  return lacking(path, `it cannot be read: ${causeOf(error)}`);
}

/** Goes through sources depth first, in the order of their names. It holds only the folders that it is in. */
export class Walk {
  private readonly archiveInodes: Set<string>;
  private readonly firstNames = new Map<string, PathText>();
  private readonly openFolders = new Set<string>();

  /** `archives` are what the job writes, which it must not read. */
  constructor(archives: string[]) {
    this.archiveInodes = inodesOf(archives);
  }

  *from(root: ScanRoot): Generator<Sighting | Omission> {
    const { path, location } = root;
    // A source that is itself a link was named for what it points to.
    const stats = attempt(`read ${location}`, () => statSync(onDisk(location), BIG));
    if (this.archiveInodes.has(inodeOf(stats))) throw isSource(location);
    attempt(`read ${location}`, () => {
      if (stats.isDirectory()) namesInFolder(location);
      else if (stats.isFile()) closeSync(openForReading(location));
      else throw new Error('it is neither a file nor a folder');
    });
    const source = { path, location, stats, root, isFollowed: true };
    yield* stats.isDirectory() ? this.within(source) : [this.judged(source)];
  }

  private *within(folder: Sighting): Generator<Sighting | Omission> {
    const { path, location, stats, root } = folder;
    try {
      folder.names = namesInFolder(location);
    } catch (error) {
      return yield* [folder, unreadable(path, error)];
    }
    yield folder;
    this.openFolders.add(inodeOf(stats));
    const archived = root.archivedNames?.(path, folder.names);
    for (const name of folder.names) {
      const found = this.lookAt(
        `${path}/${archived?.get(name) ?? name}`,
        location + sep + name,
        root,
      );
      if ('stats' in found && found.stats.isDirectory()) yield* this.within(found);
      else yield found;
    }
    this.openFolders.delete(inodeOf(stats));
  }

  private lookAt(path: PathText, location: string, root: ScanRoot): Sighting | Omission {
    if (root.isExcluded(path)) return { path, reason: EXCLUDED, missing: false };
    const fault = pathFault(path);
    if (fault) return lacking(path, `its path ${fault}`);
    try {
      const stats = lstatSync(onDisk(location), BIG);
      const follow = stats.isSymbolicLink() && root.follows(path);
      const linked = follow ? this.linkedStats(location) : undefined;
      return this.judged({ path, location, stats: linked ?? stats, root, isFollowed: !!linked });
    } catch (error) {
      return unreadable(path, error);
    }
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

  private judged(found: Sighting): Sighting | Omission {
    const { path, location, stats } = found;
    if (stats.isSymbolicLink()) return { ...found, linkTarget: linkTargetAt(location) };
    if (this.archiveInodes.size > 0 && this.archiveInodes.has(inodeOf(stats))) {
      // Only an earlier archive may be replaced: any other file here is the user's data.
      if (stats.isFile() && !startsLikeArchive(diskProbe(location).read(0, MAGIC.length)))
        throw isSource(location);
      return { path, reason: 'it is the archive itself', missing: false };
    }
    if (stats.isDirectory()) return found;
    if (!stats.isFile()) return lacking(path, 'it is a device, pipe or socket, not a file');
    if (stats.size > LIMITS.fileBytes) return lacking(path, 'it is larger than 8 TiB');
    if (stats.nlink > 1n) {
      found.hardLink = this.firstNames.get(inodeOf(stats));
      if (found.hardLink === undefined) this.firstNames.set(inodeOf(stats), path);
    }
    return found;
  }
}
