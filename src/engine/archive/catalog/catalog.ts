import { LRUCache } from 'lru-cache';
import { ColdframeError, damage, orDamage } from '../../base/errors.js';
import { byPath, comparePaths, isWithin, pathText, type PathText } from '../../base/path-text.js';
import { countLeading } from '../../base/ranges.js';
import type { Damage, Omission, Totals } from '../../reports.js';
import type { ArchiveFile } from '../archive-file.js';
import type { Commit } from '../commit.js';
import { fromRow } from './entry-row.js';
import type { Entry } from './entry.js';
import { parseOmissions, parsePage, type OmissionRows, type PageRow } from './format.js';

const CACHED_PAGES = 8;
/** The byte after the slash: it ends the paths below a folder. */
const AFTER_SLASH = '0';

/** Parsed pages by their place, which the commits of one file can share. */
export type PageCache = LRUCache<string, Entry[]>;

export function pageCache(): PageCache {
  return new LRUCache({ max: CACHED_PAGES });
}

const keyOf = ([, , commit, offset]: PageRow): string => `${commit} ${offset}`;

/** The index of the last item whose path is not after `path`, or -1. */
function lastNotAfter<T>(items: T[], path: PathText, pathOf: (item: T) => PathText): number {
  return countLeading(items, (item) => comparePaths(pathOf(item), path) <= 0) - 1;
}

function entriesWithin(page: Entry[], within: PathText): Entry[] {
  const placeOf = (path: PathText): number => lastNotAfter(page, path, (entry) => entry.path);
  return page
    .slice(Math.max(0, placeOf(within)), placeOf(within + AFTER_SLASH) + 1)
    .filter(({ path }) => isWithin(path, within));
}

/** How a source was last scanned, so that a comparison can look at it in the same way. */
export interface SourceRecord {
  name: PathText;
  exclude: string[];
  followLinks: boolean;
}

/** What stands in for a page of which both copies are lost. */
export interface CatalogHistory {
  /** The newest catalog before a commit that can be read. */
  catalogBefore(commit: number): Catalog | undefined;
  /** The entries in that commit's journals. */
  journalled(commit: number): Entry[];
}

/** The entries of one commit, in path order, read a page at a time. */
export class Catalog {
  readonly firstPaths: PathText[];
  /** Pages of which both copies are damaged. Listings go on without them. */
  private readonly lostPages = new Map<PageRow, string>();
  private readonly standIns = new Map<PageRow, Entry[]>();
  private omissions?: Omission[];

  constructor(
    private readonly file: ArchiveFile,
    readonly commit: Commit,
    private readonly cache = pageCache(),
    private readonly history?: CatalogHistory,
  ) {
    this.firstPaths = commit.root.pages.map(([first]) => pathText(first));
  }

  get totals(): Totals {
    const [files, folders, links, originalBytes] = this.commit.root.totals;
    return { files, folders, links, originalBytes };
  }

  get omitted(): Omission[] {
    const { omitted, omittedPages = [] } = this.commit.root;
    const onPage = (row: PageRow): OmissionRows => {
      const frame = this.frameUnlessLost(row, `the names of ${row[1]} paths that were left out`);
      return frame ? parseOmissions(frame) : [];
    };
    return (this.omissions ??= [...omitted, ...omittedPages.flatMap(onPage)]
      .flatMap(([reason, missing, paths]) =>
        paths.map((path) => ({ path: pathText(path), reason, missing })),
      )
      .sort(byPath));
  }

  /** The pages that reads have found to be lost. */
  get damage(): Damage[] {
    return Array.from(this.lostPages, ([row, what]) => ({
      offset: this.commit.pageOffsets(row)[0] ?? 0,
      length: row[4],
      what,
    }));
  }

  /** Lacks the sources that were scanned with the defaults, and all of a format 1 commit's. */
  get sources(): SourceRecord[] {
    return (this.commit.root.sources ?? []).map(([name, exclude, followLinks]) => ({
      name: pathText(name),
      exclude,
      followLinks,
    }));
  }

  pageOf(path: PathText): number {
    return Math.max(
      0,
      lastNotAfter(this.firstPaths, path, (first) => first),
    );
  }

  /** Throws if the page is lost. */
  page(index: number): Entry[] {
    const row = this.commit.root.pages[index];
    if (!row) return [];
    const entries =
      this.cache.get(keyOf(row)) ?? this.parse(index, this.commit.pageFrame(this.file, row));
    this.cache.set(keyOf(row), entries);
    return entries;
  }

  find(path: PathText): Entry | undefined {
    return this.locate(path)?.entry;
  }

  /** An entry, and its place among those of `entriesOn(page)`. */
  locate(path: PathText): { entry: Entry; page: number; place: number } | undefined {
    const page = this.pageOf(path);
    const entries = this.pageOrStandIn(page);
    const place = lastNotAfter(entries, path, (one) => one.path);
    const entry = entries[place];
    return entry?.path === path ? { entry, page, place } : undefined;
  }

  /** A page, or what is left of it. */
  entriesOn(page: number): Entry[] {
    return this.pageOrStandIn(page);
  }

  /** The pages that may hold these paths and what lies below them, in order. The empty path is the top. */
  pagesWithin(paths: Iterable<PathText>): number[] {
    const pages = new Set<number>();
    for (const path of paths) {
      if (path === '') return [...this.firstPaths.keys()];
      const last = this.pageOf(path + AFTER_SLASH);
      for (let page = this.pageOf(path); page <= last; page++) pages.add(page);
    }
    return [...pages].sort((a, b) => a - b);
  }

  /** All entries, or one path and what lies below it. */
  *entries(within?: PathText): Generator<Entry> {
    const first = within === undefined ? 0 : this.pageOf(within);
    const last = within === undefined ? this.firstPaths.length : this.pageOf(within + AFTER_SLASH);
    for (let index = first; index <= last; index++) {
      // Other paths may follow on the same page. A whole listing never comes back to one.
      const entries = this.pageOrStandIn(index, within !== undefined);
      yield* within === undefined ? entries : entriesWithin(entries, within);
    }
  }

  /** The entries of the pages that this commit wrote: all that it changed, and their neighbours. */
  *ownEntries(): Generator<Entry> {
    for (const [index, [, , commit]] of this.commit.root.pages.entries()) {
      if (commit === this.commit.number) yield* this.page(index);
    }
  }

  private frameUnlessLost(row: PageRow, contents: string): Uint8Array | undefined {
    const frame = orDamage(() => this.commit.pageFrame(this.file, row));
    if (!(frame instanceof ColdframeError)) return frame;
    this.lostPages.set(row, `the catalog has lost ${contents}`);
    return undefined;
  }

  private pageOrStandIn(index: number, keep = true): Entry[] {
    const row = this.commit.root.pages[index];
    if (!row || this.cache.has(keyOf(row))) return this.page(index);
    const known = this.standIns.get(row);
    if (known) return known;
    const contents = `${row[1]} entries, from ${this.firstPaths[index]} on`;
    const frame = this.frameUnlessLost(row, contents);
    if (!frame) return this.standIn(index, row);
    const entries = this.parse(index, frame);
    if (keep) this.cache.set(keyOf(row), entries);
    return entries;
  }

  /** A page's entries as the commit before had them, and as its own commit's journals have them. */
  private standIn(index: number, row: PageRow): Entry[] {
    const [from = '', to] = [index > 0 ? this.firstPaths[index] : '', this.firstPaths[index + 1]];
    const entries = new Map<PathText, Entry>();
    const take = (found: Entry[]): void => {
      for (const entry of found) {
        const { path } = entry;
        if (comparePaths(path, from) >= 0 && (to === undefined || comparePaths(path, to) < 0))
          entries.set(path, entry);
      }
    };
    const earlier = this.history?.catalogBefore(row[2]);
    if (earlier) {
      const last = to === undefined ? earlier.firstPaths.length : earlier.pageOf(to);
      for (let page = earlier.pageOf(from); page <= last; page++) take(earlier.pageOrStandIn(page));
      const note = `; some may be listed as they were at commit ${earlier.commit.number}`;
      this.lostPages.set(row, this.lostPages.get(row) + note);
    }
    take(this.history?.journalled(row[2]) ?? []);
    const sorted = [...entries.values()].sort(byPath);
    this.standIns.set(row, sorted);
    return sorted;
  }

  private parse(index: number, frame: Uint8Array): Entry[] {
    const entries = parsePage(frame).map(fromRow);
    const ordered = entries.every(({ path }, at) => {
      const next = entries[at + 1]?.path ?? this.firstPaths[index + 1];
      return next === undefined || comparePaths(path, next) < 0;
    });
    const expected = this.commit.root.pages[index]?.[1];
    if (!ordered || entries[0]?.path !== this.firstPaths[index] || entries.length !== expected) {
      throw damage('a page of the catalog is out of order');
    }
    return entries;
  }
}
