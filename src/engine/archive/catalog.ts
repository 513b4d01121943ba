import { LRUCache } from 'lru-cache';
import { ColdframeError, damage } from '../errors.js';
import { byPath, comparePaths, isWithin, pathText } from '../path-text.js';
import type { Omission, PathText, Totals } from '../reports.js';
import { parsePage } from './catalog-format.js';
import { firstWhole, type Commit } from './commit.js';
import { fromRow, type Entry } from './entry.js';
import { FrameKind } from './frame.js';
import { orDamage, readFrame } from './frame-reader.js';

const CACHED_PAGES = 8;
/** The byte after the slash: it ends the paths below a folder. */
const AFTER_SLASH = '0';

/** The index of the last item whose path is not after `path`, or -1. */
function lastNotAfter<T>(items: T[], path: PathText, pathOf: (item: T) => PathText): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (comparePaths(pathOf(items[middle] as T), path) <= 0) low = middle + 1;
    else high = middle;
  }
  return low - 1;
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

/** The entries of one commit, in path order, read a page at a time. */
export class Catalog {
  readonly firstPaths: PathText[];
  /** Pages of which both copies are damaged, by index. Listings go on without them. */
  readonly lostPages = new Map<number, ColdframeError>();
  private readonly cache = new LRUCache<number, Entry[]>({ max: CACHED_PAGES });

  constructor(
    private readonly descriptor: number,
    readonly commit: Commit,
  ) {
    this.firstPaths = commit.root.pages.map(([first]) => pathText(first));
  }

  get totals(): Totals {
    const [files, folders, links, originalBytes] = this.commit.root.totals;
    return { files, folders, links, originalBytes };
  }

  get omitted(): Omission[] {
    return this.commit.root.omitted
      .flatMap(([reason, missing, paths]) =>
        paths.map((path) => ({ path: pathText(path), reason, missing })),
      )
      .sort(byPath);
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

  page(index: number): Entry[] {
    const entries = this.cache.get(index) ?? this.readPage(index);
    this.cache.set(index, entries);
    return entries;
  }

  find(path: PathText): Entry | undefined {
    const entries = this.page(this.pageOf(path));
    const entry = entries[lastNotAfter(entries, path, (one) => one.path)];
    return entry?.path === path ? entry : undefined;
  }

  /** All entries, or one path and what lies below it. */
  *entries(within?: PathText): Generator<Entry> {
    const first = within === undefined ? 0 : this.pageOf(within);
    const last = within === undefined ? this.firstPaths.length : this.pageOf(within + AFTER_SLASH);
    for (let index = first; index <= last; index++) {
      const entries = this.pageUnlessLost(index);
      // Other paths may follow on the same page. A whole listing never comes back to one.
      if (within !== undefined && entries.length > 0) this.cache.set(index, entries);
      yield* within === undefined ? entries : entriesWithin(entries, within);
    }
  }

  /** The entries of the pages that this commit wrote: all that it changed, and their neighbours. */
  *ownEntries(): Generator<Entry> {
    for (const [index, [, , commit]] of this.commit.root.pages.entries()) {
      if (commit === this.commit.number) yield* this.page(index);
    }
  }

  private pageUnlessLost(index: number): Entry[] {
    if (index >= this.firstPaths.length || this.cache.has(index)) return this.page(index);
    const frame = orDamage(() => this.readPageFrame(index));
    if (!(frame instanceof ColdframeError)) return this.parse(index, frame);
    this.lostPages.set(index, frame);
    return [];
  }

  private readPage(index: number): Entry[] {
    return index < this.firstPaths.length ? this.parse(index, this.readPageFrame(index)) : [];
  }

  private readPageFrame(index: number): Uint8Array {
    const row = this.commit.root.pages[index];
    return firstWhole(row ? this.commit.pageOffsets(row) : [], (offset) =>
      readFrame(this.descriptor, offset, FrameKind.page),
    );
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
