import { existsSync, lstatSync, type BigIntStats } from 'node:fs';
import { basename, dirname } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Archive } from '../../archive/archive.js';
import type { Keyring } from '../../archive/keys/keyring.js';
import { INDEX_NAME, PART_ENDING } from '../../archive/set/records.js';
import { groupsOf } from '../../base/collections.js';
import { nameOf, onDisk, parentOf, type PathText } from '../../base/path-text.js';
import { isSameFile } from '../../store/same-file.js';
import { FolderNames } from '../../files/folder-names.js';
import { findIfListed } from '../../files/follow-links.js';
import { namesInFolder } from '../../store/disk.js';
import type { FittedPaths } from '../../store/names/fitted-paths.js';
import { NAME_RULES } from '../../store/names/name-rules.js';
import type { Findings } from './findings.js';
import type { RestoreSettings } from './options.js';
import { TargetFolder } from './target-folder.js';

const LISTED_FOLDERS = 16;

/** FAT drops the dots and spaces that end a name. */
const folded = (name: string): string => NAME_RULES.macos.keyOf(name.replace(/[. ]+$/, ''));

/** The target of one archive's restore, with the further refusals that a set needs. */
export class GuardedTarget extends TargetFolder {
  private readonly listings = new LRUCache<string, Set<string>>({ max: LISTED_FOLDERS });
  private readonly alike = new LRUCache<string, Map<string, string[]>>({ max: LISTED_FOLDERS });

  constructor(
    root: string,
    private readonly archive: Archive,
    private readonly keyring: Keyring,
    readonly settings: RestoreSettings & { isShared?: boolean },
    readonly fitted?: FittedPaths,
  ) {
    const { force, replaceOnly, dryRun, skipOwners, isShared } = settings;
    super(root, {
      ...{ force, dryRun, skipOwners, isShared, paths: fitted },
      replaceOnly: replaceOnly && new Set(replaceOnly),
      archive: archive.store.stats(),
      holds: (path) => !!findIfListed(archive, path),
    });
  }

  get findings(): Pick<
    Findings,
    'replaced' | 'notRestored' | 'keptTheirOwners' | 'unsetAttributes'
  > {
    const { keptTheirOwners, unsetAttributes } = this;
    const notRestored = Array.from(this.notRestored, ([what, paths]) => ({ what, paths }));
    return { replaced: [...this.replaced], notRestored, keptTheirOwners, unsetAttributes };
  }

  leadsNowhere(link: PathText): boolean {
    return !existsSync(onDisk(this.locationOf(link)));
  }

  override requireReplaceable(
    path: PathText,
    stats: BigIntStats | undefined,
    obstacle?: string,
  ): void {
    if (this.isPlaceInSet(path)) throw new Error("its place is among the set's own files");
    if (stats && this.isKeyFile(path))
      throw new Error('the key file that was given is in its place');
    const mayHaveTwin = stats && this.archive.set && this.settings.force;
    const twin = mayHaveTwin && (this.twinByInode(path, stats) ?? this.twinByListing(path));
    if (twin) throw new Error(`on this drive its name is the same as ${twin}`);
    super.requireReplaceable(path, stats, obstacle);
  }

  /** An older key may have been packed from that very place, and need not open the archive. */
  private isKeyFile(path: PathText): boolean {
    return this.keyring.files.some((file) => {
      try {
        return isSameFile(this.locationOf(path), file);
      } catch {
        // A link that cannot be followed leads to no key.
        return false;
      }
    });
  }

  /** The name of a part that is away must stay free too. */
  private isPlaceInSet(path: PathText): boolean {
    const { set, part } = this.archive.last.commit.root;
    if (!set && !part) return false;
    const location = this.locationOf(path);
    const name = basename(location).toLowerCase();
    if (name !== INDEX_NAME && !name.endsWith(PART_ENDING)) return false;
    const isOwn = set
      ? name === INDEX_NAME || set.parts.some((row) => row.name === name)
      : existsSync(onDisk(location));
    return isOwn && isSameFile(dirname(location), dirname(this.archive.store.forWorker().path));
  }

  /** The archive's paths that some drive may take for this one. */
  private spellingsOf(path: PathText): PathText[] {
    if (path === '') return [''];
    return this.spellingsOf(parentOf(path)).flatMap((folder) => {
      let names = this.alike.get(folder);
      if (!names) {
        const groups = groupsOf([...new FolderNames(this.archive.catalog).get(folder)], folded);
        names = new Map(groups.map((same) => [folded(same[0] ?? ''), same]));
        this.alike.set(folder, names);
      }
      const same = names.get(folded(nameOf(path))) ?? [];
      return same.map((name) => (folder ? `${folder}/${name}` : name));
    });
  }

  /** Another unit may have restored what the drive takes for the same path. */
  private twinByInode(path: PathText, { ino, dev, nlink }: BigIntStats): PathText | undefined {
    if (nlink !== 1n || ino === 0n) return undefined;
    return this.spellingsOf(path).find((other) => {
      if (other === path) return false;
      try {
        const stats = lstatSync(onDisk(this.locationOf(other)), { bigint: true });
        return stats.ino === ino && stats.dev === dev;
      } catch {
        return false;
      }
    });
  }

  /** Some network drives give each spelling an inode of its own. */
  private twinByListing(path: PathText): PathText | undefined {
    if (this.fitted) return undefined;
    const [folder, name] = [parentOf(path), nameOf(path)];
    const listed = (): Set<string> => new Set(namesInFolder(this.locationOf(folder)));
    const known = this.listings.get(folder);
    const names = known?.has(name) ? known : listed();
    this.listings.set(folder, names);
    if (names.has(name)) return undefined;
    return [...names]
      .filter((other) => folded(other) === folded(name))
      .map((other) => (folder ? `${folder}/${other}` : other))
      .find((other) => findIfListed(this.archive, other));
  }
}
