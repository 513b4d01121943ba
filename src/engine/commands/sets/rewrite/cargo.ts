// What a part that is written again is to hold, and how that is divided where it does not fit.
import type { Archive } from '../../../archive/archive.js';
import type { SourceRecord } from '../../../archive/catalog/catalog.js';
import type { Entry, FileEntry } from '../../../archive/catalog/entry.js';
import type { PartRecord, PieceRecord } from '../../../archive/set/records.js';
import { sum } from '../../../base/collections.js';
import { byPath, parentOf, pathBytes, pathText, type PathText } from '../../../base/path-text.js';
import { listingBytes } from '../../../pipeline/sets/part-room.js';
import type { Omission } from '../../../reports.js';

/** A cut may lie this far from the middle, as a share of the whole, to go between folders. */
const LEEWAY = 0.1;
const NOTE_BYTES = 32;

/** How a change alters what the parts and the index of a set say. */
export interface Edit {
  erases(path: PathText): boolean;
  /** An entry that stays, of this commit of the set. It is the very same object unless it changes. */
  entry(entry: Entry, commit: number): Entry;
  sources(sources: SourceRecord[]): SourceRecord[];
}

export const NO_EDIT: Edit = {
  erases: () => false,
  entry: (entry) => entry,
  sources: (all) => all,
};

/** One thing that a part says. `path` is the one in the set, and so that of the whole file for a piece. */
export interface Item {
  path: PathText;
  entry?: Entry;
  piece?: PieceRecord;
  /** Of a piece that is new: the entry of the old part that it is a range of. */
  cutFrom?: { entry: FileEntry; start: number };
  omission?: Omission;
  restated?: PartRecord['restated'][number];
  isCleared?: true;
}

export interface Cargo {
  /** In path order, and without the folders that are only repeated. */
  items: Item[];
  folders: Map<PathText, Entry>;
  /** Whether the edit has made any difference. */
  isEdited: boolean;
}

export function cargoOf({ catalog }: Archive, record: PartRecord, edit: Edit): Cargo {
  const pieces = new Map(record.pieces.map((piece) => [pathText(piece.entry), piece]));
  const folders = new Map<PathText, Entry>();
  const all: Item[] = [
    ...catalog.omitted.map((omission) => ({ path: omission.path, omission })),
    ...record.restated.map((restated) => ({ path: pathText(restated[0]), restated })),
    ...record.cleared.map((path): Item => ({ path: pathText(path), isCleared: true })),
  ];
  let isEdited = false;
  for (const entry of catalog.entries()) {
    if (entry.type === 'folder') folders.set(entry.path, entry);
    if (entry.isRepeated) continue;
    const piece = pieces.get(entry.path);
    const inSet = piece ? { ...entry, path: pathText(piece.path) } : entry;
    const edited = edit.entry(inSet, record.commit);
    isEdited ||= edited !== inSet;
    all.push({ path: inSet.path, entry: piece ? { ...edited, path: entry.path } : edited, piece });
  }
  const items = all.filter(({ path }) => !edit.erases(path)).sort(byPath);
  return { items, folders, isEdited: isEdited || items.length < all.length };
}

/** The catalog of a part that holds these items. It repeats only the folders that have something below them. */
export function entriesOf(items: Item[], { folders }: Cargo): Entry[] {
  const entries = new Map(items.flatMap(({ entry }) => (entry ? [[entry.path, entry]] : [])));
  for (const below of [...entries.keys()]) {
    for (let path = parentOf(below); path && !entries.has(path); path = parentOf(path)) {
      const folder = folders.get(path);
      if (folder) entries.set(path, { ...folder, isRepeated: true });
    }
  }
  return [...entries.values()].sort(byPath);
}

export function notesOf(
  items: Item[],
): Pick<PartRecord, 'first' | 'pieces' | 'restated' | 'cleared'> {
  const first = items.find(({ entry, piece }) => entry && !piece);
  return {
    first: first ? pathBytes(first.path) : null,
    pieces: items.flatMap(({ piece }) => piece ?? []),
    restated: items.flatMap(({ restated }) => (restated ? [restated] : [])),
    cleared: items.flatMap(({ path, isCleared }) => (isCleared ? [pathBytes(path)] : [])),
  };
}

/** What its frames took in the old part. */
export function frameBytesOf({ entry }: Item): number {
  const { modelBytes = 0, payloadBytes = 0, otherBytes = 0 } = entry?.content ?? {};
  return modelBytes + payloadBytes + otherBytes;
}

function sharedFolders(one: PathText, other: PathText): number {
  const [a, b] = [one.split('/'), parentOf(other).split('/')];
  const differs = b.findIndex((name, at) => name !== a[at]);
  return differs < 0 ? b.length : differs;
}

/** Cuts two or more items near the middle of their bytes, between folders if it can. */
export function halvesOf(items: Item[]): [Item[], Item[]] {
  const bytesOf = (item: Item): number =>
    frameBytesOf(item) + (item.entry ? listingBytes(item.entry) : NOTE_BYTES);
  const total = sum(items, bytesOf);
  let [passed, best, least] = [0, 1, Infinity];
  for (let at = 1; at < items.length; at++) {
    const [before, after] = [items[at - 1] as Item, items[at] as Item];
    const distance = Math.abs((passed += bytesOf(before)) / total - 0.5);
    const levels = sharedFolders(before.path, after.path);
    const harm = distance + (distance <= LEEWAY ? -1 / (1 + levels) : 0);
    if (harm < least) [best, least] = [at, harm];
  }
  return [items.slice(0, best), items.slice(best)];
}
