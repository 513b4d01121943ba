// Sees through what a restore on Windows or macOS had to change, wherever the folder lies now.
import type { Archive } from '../../archive/archive.js';
import type { Entry, FileEntry } from '../../archive/catalog/entry.js';
import { byPath, nameOf, parentOf, type PathText } from '../../base/path-text.js';
import { fileForLink, fittedTarget, type Find } from '../../files/fitted-links.js';
import { FolderNames } from '../../files/folder-names.js';
import { findIfListed } from '../../files/follow-links.js';
import type { Renamed } from '../../reports.js';
import { FittedPaths } from '../../store/names/fitted-paths.js';
import { NAME_RULES } from '../../store/names/name-rules.js';

export class RestoredCopy {
  private known?: { names: Map<PathText, Set<PathText>>; systems: FittedPaths[] };
  /** By the archive's paths, of those that go by another name. */
  private readonly diskNames = new Map<PathText, PathText>();

  private readonly find: Find = (path) => findIfListed(this.archive, path);

  constructor(private readonly archive: Archive) {}

  /** The archive's names for those on disk that stand for one, in the counterpart of `folder`. */
  archivedNames(folder: PathText, onDisk: PathText[]): Map<PathText, PathText> {
    const found = new Map<PathText, PathText>();
    const strangers = onDisk.filter((name) => !this.find(folder ? `${folder}/${name}` : name));
    if (strangers.length === 0) return found;
    const { names, systems } = this.listing;
    const present = new Set(onDisk);
    // HFS+ lists every name in decomposed form.
    const unclaimed = new Map(strangers.map((name) => [name.normalize(), name]));
    const absent = new Set([...(names.get(folder) ?? [])].filter((name) => !present.has(name)));
    for (const paths of systems) {
      for (const name of absent) {
        const fitted = paths.nameIn(folder, name).normalize();
        const stranger = unclaimed.get(fitted);
        if (stranger === undefined || names.get(folder)?.has(stranger)) continue;
        found.set(stranger, name);
        this.diskNames.set(folder ? `${folder}/${name}` : name, stranger);
        unclaimed.delete(fitted);
        absent.delete(name);
      }
    }
    return found;
  }

  /** A source may itself be a renamed one. */
  noteCounterpart(path: PathText, diskName: PathText): void {
    if (diskName === nameOf(path)) return;
    const isFitted = (paths: FittedPaths): boolean => nameOf(paths.pathOf(path)) === diskName;
    if (this.listing.systems.some(isFitted)) this.diskNames.set(path, diskName);
  }

  /** All that has been found under another name. */
  renamed(): Renamed[] {
    const onDisk = (path: PathText): PathText =>
      (parentOf(path) && `${onDisk(parentOf(path))}/`) + (this.diskNames.get(path) ?? nameOf(path));
    return Array.from(this.diskNames.keys(), (path) => ({ path, onDisk: onDisk(path) })).sort(
      byPath,
    );
  }

  isTargetOf(link: Entry, target: PathText | undefined): boolean {
    if (link.linkTarget === target) return true;
    return this.listing.systems.some((paths) => fittedTarget(link, paths, this.find) === target);
  }

  /** What a file in a link's place should be. */
  fileFor(link: Entry): FileEntry | undefined {
    return fileForLink(link, this.find);
  }

  /** A folder that has only the archive's own names never needs this. */
  private get listing(): NonNullable<RestoredCopy['known']> {
    if (this.known) return this.known;
    const names = new FolderNames(this.archive.catalog);
    const systems = [NAME_RULES.windows, NAME_RULES.macos].map(
      (rules) => new FittedPaths(names, rules),
    );
    return (this.known = { names, systems });
  }
}
