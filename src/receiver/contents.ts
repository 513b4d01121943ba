// What the user has named: an archive, a part alone, or a set.
import { Archive, type Reading } from './archive.js';
import type { Entry, Omission, StoredFile } from './entries.js';
import { FrameFile, openFile } from './frames.js';
import { readFeatures } from './header.js';
import { findWrappedKeys, hasNewestKeys, type FoundKeys } from './keys.js';
import { TooNew, messageOf, must } from './refusal.js';
import { restore } from './restore.js';
import { groupsOf } from './sets/choice.js';
import { SetFolder } from './sets/folder.js';
import { Parts } from './sets/parts.js';
import { rebuildIndex, type Index } from './sets/rebuilt-index.js';

export interface Contents {
  /** In the order of their paths. */
  entries: Entry[];
  omissions: Omission[];
  restore(file: StoredFile): Iterable<Buffer>;
  /** What the user of these entries should know, though it is no damage. */
  remarksOn(entries: Entry[]): string[];
  close(): void;
}

function remarksOn({ strayBytes, record }: Archive, entries: Entry[]): string[] {
  const pieces = new Map(record?.pieces.map((piece) => [piece.entry, piece]));
  return [
    ...(strayBytes > 0 ? [`The last ${strayBytes} bytes belong to no finished commit.`] : []),
    ...entries
      .flatMap(({ path }) => pieces.get(path) ?? [])
      .map(
        ({ entry, path, offset, length, fileBytes }) =>
          `Piece: ${entry}: ${length} of the ${fileBytes} bytes of ${path}, from byte ${offset}`,
      ),
  ];
}

function ofSet(folder: SetFolder, { rows, ...listing }: Index, reading: Reading): Contents {
  const parts = new Parts(folder, rows, reading);
  const listed = new Set(rows.map(({ name }) => name));
  // An earlier commit knows nothing of later parts.
  const others = reading.commit ? [] : folder.archives().filter((name) => !listed.has(name));
  return {
    ...listing,
    restore: (file) => parts.restore(file),
    remarksOn: (entries) => [
      ...others.map((name) => `Not in the index: ${name}`),
      ...parts.absentFor(entries).map((name) => `Absent part: ${name}`),
    ],
    close: () => parts.close(),
  };
}

/** The index, if it can be read at all. Only one that is `isWhole` is sure to list everything. */
function readIndex(folder: SetFolder, reading: Reading): { index?: Index; isWhole?: boolean } {
  if (!folder.hasIndex) return {};
  let [archive, isDamaged]: [Archive?, boolean?] = [];
  const onDamage = (what: string): void => {
    isDamaged = true;
    reading.onDamage(`in the index, ${what}`);
  };
  try {
    const { rows } = (archive = Archive.open(folder.index, { ...reading, onDamage }));
    must(rows, 'it lists no parts');
    const index = { rows, entries: archive.entries(), omissions: archive.omissions() };
    return { index, isWhole: !archive.hasLostEntries };
  } catch (error) {
    if (!isDamaged || error instanceof TooNew) throw error;
    onDamage(messageOf(error));
    return {};
  } finally {
    archive?.close();
  }
}

/** Like all paths here, `path` is bytes, read as Latin-1, and so are those in remarks and damage. */
export function openContents(path: string, reading: Reading): Contents {
  const folder = SetFolder.named(path);
  if (folder) {
    const { index, isWhole } = readIndex(folder, reading);
    const best = isWhole ? index : (rebuildIndex(folder, reading) ?? index);
    must(best, 'it is a folder with no index and no part that can be read');
    return ofSet(folder, best, reading);
  }
  const archive = Archive.open(path, reading);
  try {
    must(!archive.rows, 'it is the index of a set, and must lie beside its parts as index.cfi');
    return {
      entries: archive.entries(),
      omissions: archive.omissions(),
      restore: (file) => restore(file, (frame) => archive.frames.decoded(frame)),
      remarksOn: (entries) => remarksOn(archive, entries),
      close: () => archive.close(),
    };
  } catch (error) {
    archive.close();
    throw error;
  }
}

function keysIn(path: string): FoundKeys & { hasHeader: boolean } {
  const file = new FrameFile(openFile(path), () => undefined);
  try {
    const lists = findWrappedKeys(file);
    return { lists, areNewest: !!lists && hasNewestKeys(file), hasHeader: !!readFeatures(file) };
  } finally {
    file.close();
  }
}

/** Where an index has lost its keys, those that most parts have come first. */
export function wrappedKeysOf(path: string): FoundKeys {
  const folder = SetFolder.named(path);
  if (!folder) return keysIn(path);
  const own = folder.hasIndex ? keysIn(folder.index) : undefined;
  if (own && (own.lists ? own.areNewest : own.hasHeader)) return own;
  const ofParts = folder.archives().flatMap((name) => keysIn(folder.pathOf(name)).lists ?? []);
  const lists = groupsOf(ofParts, (list) => Buffer.concat(list).toString('latin1'))
    .sort((a, b) => b.length - a.length)
    .map(([list]) => list);
  if (lists.length === 0) return own ?? { areNewest: false };
  return { lists: [...(own?.lists ?? []), ...lists], areNewest: !own };
}
