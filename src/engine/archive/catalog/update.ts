import { isDeepStrictEqual } from 'node:util';
import { byPath, pathBytes } from '../../base/path-text.js';
import { encrypted } from '../../frames/cipher.js';
import type { UnsealedFrame } from '../../frames/frame.js';
import { pinOf } from '../../frames/pin.js';
import type { Omission } from '../../reports.js';
import type { Catalog } from './catalog.js';
import { toRow, type EntryRow } from './entry-row.js';
import type { Entry } from './entry.js';
import { belongingsBytes } from './belongings.js';
import { pageFrame, type OmissionRows, type PageRow, type Root } from './format.js';
import { inMemory, type PageKeeper } from './page-spool.js';

/** A change rewrites its page twice, so pages stay short until the catalog has many of them. */
const FEWEST_PAGE_ENTRIES = 64;
const MOST_PAGE_ENTRIES = 1024;
const ENTRIES_PER_EARLIER_PAGE = 16;
/** Keeps a page of very large files, or of long attributes, small too. */
const PAGE_BYTES = 1024 * 1024;
const EXTENT_BYTES = 16;

export interface CatalogUpdate extends Pick<Root, 'pages' | 'totals' | 'omitted' | 'omittedPages'> {
  /** The pages that this commit writes. */
  written: { row: PageRow; frame: () => UnsealedFrame }[];
  /** How many entries it adds or changes. */
  changes: number;
}

function pageEntries(earlierPages: number): number {
  const entries = earlierPages * ENTRIES_PER_EARLIER_PAGE;
  return Math.min(Math.max(entries, FEWEST_PAGE_ENTRIES), MOST_PAGE_ENTRIES);
}

/** Cuts entries into runs that each fit a frame. */
export function* paginate(entries: Iterable<Entry>, earlierPages = Infinity): Generator<Entry[]> {
  let page: Entry[] = [];
  let bytes = 0;
  for (const entry of entries) {
    page.push(entry);
    bytes += EXTENT_BYTES * (entry.content?.extents.length ?? 0) + belongingsBytes(entry);
    if (page.length < pageEntries(earlierPages) && bytes < PAGE_BYTES) continue;
    yield page;
    [page, bytes] = [[], 0];
    earlierPages++;
  }
  if (page.length > 0) yield page;
}

/** A dataset of links may omit every one of its files, all for one reason. */
function byReason(omitted: Omission[]): OmissionRows {
  const groups = new Map<string, OmissionRows[number]>();
  for (const { path, reason, missing } of omitted) {
    const key = `${missing} ${reason}`;
    const group = groups.get(key) ?? [reason, missing, []];
    group[2].push(pathBytes(path));
    groups.set(key, group);
  }
  return [...groups.values()];
}

function* omissionPages(omitted: Omission[]): Generator<Omission[]> {
  for (let at = 0; at < omitted.length; at += MOST_PAGE_ENTRIES) {
    yield omitted.slice(at, at + MOST_PAGE_ENTRIES);
  }
}

function tally(totals: Root['totals'], entry: Entry, sign: 1 | -1): void {
  totals[({ file: 0, folder: 1, link: 2 } as const)[entry.type]] += sign;
  totals[3] += sign * (entry.content?.size ?? 0);
}

export interface CatalogChanges {
  /** New and changed entries, in path order. */
  entries: Iterable<Entry>;
  /** By default, those of the commit before. */
  omitted?: Omission[];
  keepPage?: PageKeeper;
}

/** Merges changes into the catalog before, and writes only the pages that differ. It pauses after each. */
export function* catalogUpdate(
  before: Catalog | undefined,
  { entries: changed, omitted = before?.omitted ?? [], keepPage = inMemory }: CatalogChanges,
  key?: Uint8Array,
): Generator<void, CatalogUpdate> {
  const oldPages = before?.commit.root.pages ?? [];
  const commit = (before?.commit.number ?? 0) + 1;
  const totals: Root['totals'] = [...(before?.commit.root.totals ?? [0, 0, 0, 0])];
  const changes = changed[Symbol.iterator]();
  let [change, count] = [changes.next(), 0];
  const nextChangeIn = (page: number): Entry | undefined =>
    change.done || (before?.pageOf(change.value.path) ?? 0) !== page ? undefined : change.value;

  function* merged(page: number): Generator<Entry> {
    const old = (before?.page(page) ?? []).toReversed();
    for (
      let entry = nextChangeIn(page);
      entry;
      change = changes.next(), entry = nextChangeIn(page)
    ) {
      for (
        let first = old.at(-1);
        first && byPath(first, entry) <= 0;
        old.pop(), first = old.at(-1)
      ) {
        if (first.path === entry.path) tally(totals, first, -1);
        else yield first;
      }
      tally(totals, entry, 1);
      count++;
      yield entry;
    }
    yield* old.reverse();
  }

  const written: CatalogUpdate['written'] = [];
  let offset = 0;
  const writePage = (items: { path: string }[], value: EntryRow[] | OmissionRows): PageRow => {
    const frame = encrypted(pageFrame(value), key);
    const { length } = frame.bytes;
    const row: PageRow = [pathBytes(items[0]?.path ?? ''), items.length, commit, offset, length];
    if (key) row.push(pinOf(frame));
    written.push({ row, frame: keepPage(frame) });
    offset += length;
    return row;
  };

  const pages: PageRow[] = [];
  for (let page = 0; page < Math.max(1, oldPages.length); page++) {
    if (!nextChangeIn(page)) {
      pages.push(...oldPages.slice(page, page + 1));
      continue;
    }
    for (const entries of paginate(merged(page), oldPages.length)) {
      pages.push(writePage(entries, entries.map(toRow)));
      yield;
    }
  }
  const unchanged = isDeepStrictEqual(before?.omitted, omitted) && before?.commit.root.omittedPages;
  const omittedPages =
    unchanged || Array.from(omissionPages(omitted), (page) => writePage(page, byReason(page)));
  return { pages, totals, omitted: [], omittedPages, written, changes: count };
}

export function updateCatalog(before: Catalog | undefined, entries: Entry[]): CatalogUpdate {
  const update = catalogUpdate(before, { entries });
  for (;;) {
    const step = update.next();
    if (step.done) return step.value;
  }
}
