import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/catalog/entry.js';
import { byPath, comparePaths, isWithinAny, parentOf, type PathText } from '../base/path-text.js';
import type { Omission } from '../reports.js';
import { requireRoomFor } from '../runtime/entry-limit.js';
import { findIfListed, followLinks } from './follow-links.js';
import { Inclusion } from './inclusion.js';
import {
  holdsAnyOf,
  notHeld,
  selectsAll,
  streamSelected,
  typedPaths,
  withGlobAdvice,
  type Choice,
} from './select-entries.js';

export interface RestoreSelection {
  /** What was asked for, and what its links lead to, in path order. */
  entries: Entry[];
  /** Folders that are needed only to hold or reach those. */
  parents: Entry[];
  omitted: Omission[];
}

/** What a choice comes to, in a form that JSON can hold. The empty path is the top. */
export interface ScopeRecord {
  /** Taken with all that lies below them. */
  roots: PathText[];
  /** Taken where the globs match. */
  searched: PathText[];
  include: string[];
  /** The links and folders on the way to those. */
  links: PathText[];
  folders: PathText[];
}

/** What is chosen, with all that it needs to work once restored. It holds no entries. */
export class RestoreScope {
  private readonly roots: Set<PathText>;
  private readonly searched: Set<PathText>;
  private readonly links: Set<PathText>;
  private readonly folders: Set<PathText>;
  private readonly include: string[];
  private readonly inclusion: Inclusion;
  private pages?: number[];

  constructor(
    private readonly archive: Archive,
    { roots, searched, links, folders, include = [] }: Partial<ScopeRecord>,
  ) {
    [this.roots, this.searched] = [new Set(roots), new Set(searched)];
    [this.links, this.folders] = [new Set(links), new Set(folders)];
    [this.include, this.inclusion] = [include, new Inclusion(include)];
  }

  /** With no choice, all. */
  static of(archive: Archive, choice: Choice = {}): RestoreScope {
    const { paths = [], include = [] } = choice;
    const typed = typedPaths(archive, paths).sort(comparePaths);
    const starts = selectsAll(typed) ? [''] : typed;
    const scope = new RestoreScope(
      archive,
      include.length > 0 ? { searched: starts, include } : {},
    );
    const ahead: PathText[] = [];
    if (include.length > 0) {
      for (const { type, path } of streamSelected(archive, choice))
        if (type === 'link') scope.follow(path, ahead);
    } else if (selectsAll(typed)) scope.roots.add('');
    else {
      for (const path of typed)
        if (!scope.follow(path, ahead)) throw withGlobAdvice(notHeld(archive, path), path);
    }
    // An array's iterator also visits what is added meanwhile.
    for (const link of ahead) scope.follow(link, ahead);
    return scope;
  }

  get record(): ScopeRecord {
    const { roots, searched, links, folders, include } = this;
    return {
      roots: [...roots],
      searched: [...searched],
      links: [...links],
      folders: [...folders],
      include,
    };
  }

  get isAll(): boolean {
    return this.roots.has('');
  }

  get omitted(): Omission[] {
    const { archive } = this;
    return archive.catalog.omitted.filter((one) =>
      this.has(this.searched.size > 0 ? (findIfListed(archive, one.path) ?? one) : one),
    );
  }

  /** In path order. Both ends are included. */
  *entries(from = '', to?: PathText): Generator<Entry> {
    const { catalog } = this.archive;
    this.pages ??= catalog.pagesWithin([...this.roots, ...this.searched, ...this.links]);
    const [first, last] = [catalog.pageOf(from), to === undefined ? Infinity : catalog.pageOf(to)];
    for (const page of this.pages.filter((one) => one >= first && one <= last)) {
      for (const entry of catalog.entriesOn(page)) {
        if (page === first && comparePaths(entry.path, from) < 0) continue;
        if (page === last && comparePaths(entry.path, to ?? '') > 0) return;
        if (this.has(entry)) yield entry;
      }
    }
  }

  /** The entries, and the folders that only hold or reach them. A folder comes before what is in it. */
  *withParents(): Generator<[Entry, isSelected: boolean]> {
    const known = new Set<PathText>(['']);
    for (const folder of this.folders) yield* this.foldersDownTo(folder, known);
    for (const entry of this.entries()) {
      const isFolder = entry.type === 'folder';
      const folder = isFolder ? entry.path : parentOf(entry.path);
      if (!known.has(folder)) yield* this.foldersDownTo(folder, known);
      if (!isFolder) yield [entry, true];
    }
  }

  private *foldersDownTo(path: PathText, known: Set<PathText>): Generator<[Entry, boolean]> {
    if (known.has(path)) return;
    known.add(path);
    yield* this.foldersDownTo(parentOf(path), known);
    const entry = findIfListed(this.archive, path);
    if (entry?.type === 'folder') yield [entry, this.has(entry)];
  }

  private has(one: Pick<Entry, 'path'> & Partial<Pick<Entry, 'type'>>): boolean {
    const { roots, links, searched, inclusion } = this;
    if (this.isAll || isWithinAny(one.path, roots) || links.has(one.path)) return true;
    return isWithinAny(one.path, searched) && inclusion.has(one);
  }

  /** Takes what `start` leads to, adds its links to `ahead`, and says whether the archive holds anything of it. */
  private follow(start: PathText, ahead: PathText[]): boolean {
    const { archive } = this;
    const find = (path: PathText): Entry | undefined => findIfListed(archive, path);
    const { path, through } = followLinks(start, find);
    for (const entry of through) {
      if (entry.type === 'folder') this.folders.add(entry.path);
      else if (!this.has(entry)) this.links.add(entry.path);
    }
    const isLink = find(start)?.type === 'link';
    if (path === undefined) return !!find(start);
    const end = find(path);
    if (isWithinAny(path, this.roots) || (end && this.has(end))) return isLink || !!end;
    this.roots.add(path);
    if (archive.catalog.totals.links > 0 || archive.damage.length > 0) {
      for (const entry of archive.catalog.entries(path || undefined))
        if (entry.type === 'link') ahead.push(entry.path);
    }
    return isLink || path === '' || holdsAnyOf(archive, path);
  }
}

/** The same, all in memory. */
export function selectForRestore(archive: Archive, choice: Choice = {}): RestoreSelection {
  const scope = RestoreScope.of(archive, choice);
  if (scope.isAll) requireRoomFor(archive.catalog.totals.files);
  const [entries, parents]: [Entry[], Entry[]] = [[], []];
  let files = 0;
  for (const [entry, isSelected] of scope.withParents()) {
    (isSelected ? entries : parents).push(entry);
    if (entry.content) requireRoomFor(++files);
  }
  return { entries: entries.sort(byPath), parents: parents.sort(byPath), omitted: scope.omitted };
}
