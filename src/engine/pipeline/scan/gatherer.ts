import { dirname } from 'node:path';
import type { Attributes } from '../../archive/catalog/entry.js';
import type { Omission } from '../../reports.js';
import { guardsAbove, hiddenGuards, type Guard } from '../../store/access.js';
import { folderListings, realPath } from '../../store/disk.js';
import { DiskInput, attributesOf, noteBelongings } from './input.js';
import { lacking, unreadable, type Sighting } from './walk.js';

/** Turns what a walk has sighted into inputs and entries. */
export class Gatherer {
  readonly files: DiskInput[] = [];
  /** Folders and links. */
  readonly others: Attributes[] = [];
  readonly omitted: Omission[] = [];
  /** What keeps people from the sources, besides their own permissions. */
  readonly guards: Guard[] = [];
  private readonly guardedFolders = new Set<string>();
  private readonly listings = folderListings();

  /** Returns what it has made of it, unless that is only an omission. */
  take(found: Sighting | Omission): DiskInput | Attributes | undefined {
    if (!('stats' in found)) return void this.omitted.push(found);
    const { path, location, stats, linkTarget, hardLink } = found;
    try {
      if (found.isFollowed) this.noteGuardsAbove(location);
      if (!stats.isSymbolicLink()) this.guards.push(...hiddenGuards(location, Number(stats.mode)));
      if (stats.isFile()) {
        const file = new DiskInput(path, location, stats, this.listings);
        this.own(file.attributes, found);
        file.owners = found.root.owners;
        if (hardLink !== undefined) file.attributes.hardLink = hardLink;
        this.files.push(file);
        return file;
      }
      const other = stats.isDirectory()
        ? attributesOf(path, 'folder', stats)
        : { ...attributesOf(path, 'link', stats), linkTarget };
      this.own(other, found);
      this.others.push(other);
      return other;
    } catch (error) {
      return void this.omitted.push(unreadable(path, error));
    }
  }

  private own(attributes: Attributes, { location, stats, root, isFollowed }: Sighting): void {
    if (!root.owners) return;
    const real = isFollowed ? realPath(location) : location;
    const fault = noteBelongings(attributes, real, stats, root.owners);
    if (fault) this.omitted.push(lacking(attributes.path, fault));
  }

  private noteGuardsAbove(location: string): void {
    const real = realPath(location);
    if (this.guardedFolders.has(dirname(real))) return;
    this.guardedFolders.add(dirname(real));
    this.guards.push(...guardsAbove(real));
  }
}
