// The entries of an index, made from the catalogs of parts. Only the parts that overlap are open at once.
import type { Archive } from '../../archive/archive.js';
import type { Catalog } from '../../archive/catalog/catalog.js';
import { isFile, withExtents, type Entry, type FileEntry } from '../../archive/catalog/entry.js';
import { fromRow } from '../../archive/catalog/entry-row.js';
import type { Keyring } from '../../archive/keys/keyring.js';
import { openArchive } from '../../archive/open-archive.js';
import { firstFrameOf, type PieceRecord } from '../../archive/set/records.js';
import { asBuffer } from '../../base/bytes.js';
import { groupsOf, sum } from '../../base/collections.js';
import { damage } from '../../base/errors.js';
import { byPath, comparePaths, pathText, type PathText } from '../../base/path-text.js';
import { countLeading } from '../../base/ranges.js';
import type { PartSummary } from './part-summary.js';

/** Without a number, its entries keep the part's own numbers for frames. */
export type NumberedPart = PartSummary & { number?: number };

/** Entries in path order, which are not read until the merge gets to `first`. */
export interface EntryRun {
  first: PathText;
  entries(): Iterable<Entry>;
}

/** Told of a part whose catalog has lost some entries. By default that is an error. */
export type OnLoss = (part: Archive) => void;

const refuseLoss: OnLoss = (part) => part.requireSound();

export function asIndexed(
  entry: Entry,
  { row, number = 0 }: Pick<NumberedPart, 'row' | 'number'>,
): Entry {
  const first = firstFrameOf(number);
  const content =
    entry.content &&
    withExtents(entry.content, (extents) =>
      extents.map(([frame, offset, length]) => [first + frame, offset, length]),
    );
  return { ...entry, content, parts: [row.name] };
}

/** What a part speaks for: all but its pieces and the folders that it repeats. */
export function* entriesOfPart(
  part: NumberedPart,
  keyring: Keyring,
  onLoss = refuseLoss,
): Generator<Entry> {
  const pieces = new Set(part.record.pieces.map(({ entry }) => pathText(entry)));
  const archive = openArchive(part.path, { keyring });
  try {
    for (const entry of archive.catalog.entries())
      if (!entry.isRepeated && !pieces.has(entry.path)) yield asIndexed(entry, part);
    if (archive.damage.length > 0) onLoss(archive);
  } finally {
    archive.close();
  }
}

interface PlacedPiece {
  piece: PieceRecord;
  part: NumberedPart;
}

/** The pieces of each file, in order, whether or not they are all there. */
export function piecesByFile(parts: NumberedPart[]): PlacedPiece[][] {
  const all = parts.flatMap((part) => part.record.pieces.map((piece) => ({ piece, part })));
  return groupsOf(all, ({ piece }) => pathText(piece.path)).map((pieces) =>
    pieces.sort((a, b) => a.piece.offset - b.piece.offset),
  );
}

export function isWholeFile(pieces: PlacedPiece[]): boolean {
  let end = 0;
  const last = pieces.at(-1)?.piece;
  const isGapless = pieces.every(
    ({ piece }) =>
      piece.offset === (end += piece.length) - piece.length && piece.fileBytes === last?.fileBytes,
  );
  return isGapless && !!last?.fileSha256 && end === last.fileBytes;
}

export function entryOfPiece({ piece, part }: PlacedPiece, keyring: Keyring): FileEntry {
  const archive = openArchive(part.path, { keyring });
  try {
    const entry = archive.catalog.find(pathText(piece.entry));
    const { size, sha256, wrapping, expansion } = entry?.content ?? {};
    const isAsRecorded = size === piece.length && sha256 === asBuffer(piece.sha256).toString('hex');
    if (!entry || !isAsRecorded || wrapping || expansion)
      throw damage(`${part.path} does not list its piece of ${pathText(piece.path)}.`);
    return asIndexed(entry, part) as FileEntry;
  } finally {
    archive.close();
  }
}

function joinedEntry(pieces: PlacedPiece[], keyring: Keyring): FileEntry {
  const entries = pieces.map((one) => entryOfPiece(one, keyring));
  const [last, { piece }] = [entries.at(-1) as FileEntry, pieces.at(-1) as PlacedPiece];
  const total = (field: 'modelBytes' | 'payloadBytes' | 'otherBytes'): number =>
    sum(entries, ({ content }) => content[field]);
  const { content: largest } = entries.reduce((a, b) => (b.content.size > a.content.size ? b : a));
  const isTimed = entries.every(({ content }) => typeof content.coding?.encodeMs === 'number');
  const encodeMs = isTimed ? sum(entries, ({ content }) => content.coding?.encodeMs ?? 0) : null;
  return {
    ...last,
    path: pathText(piece.path),
    parts: entries.flatMap(({ parts = [] }) => parts),
    content: {
      ...largest,
      size: piece.fileBytes,
      sha256: Buffer.from(piece.fileSha256 ?? []).toString('hex'),
      ...{ modelBytes: total('modelBytes'), payloadBytes: total('payloadBytes') },
      otherBytes: total('otherBytes'),
      extents: entries.flatMap(({ content }) => content.extents),
      coding: largest.coding && { ...largest.coding, encodeMs },
    },
  };
}

/** The files whose last piece lies in this part. */
export function* filesEndingIn(
  part: NumberedPart,
  parts: NumberedPart[],
  keyring: Keyring,
): Generator<FileEntry> {
  if (!part.record.pieces.some(({ fileSha256 }) => fileSha256)) return;
  for (const pieces of piecesByFile(parts))
    if (pieces.at(-1)?.part === part && isWholeFile(pieces)) yield joinedEntry(pieces, keyring);
}

/** An earlier entry, with the permissions and owners that another has. */
export function restatedAs(earlier: Entry, { permissions, ownership, extended }: Entry): Entry {
  return { ...earlier, permissions, ownership, extended };
}

/** All that the parts of one commit add to the catalog before it, or change in it. */
export function runsOfParts(
  parts: NumberedPart[],
  keyring: Keyring,
  before?: Catalog,
  onLoss?: OnLoss,
): EntryRun[] {
  const listed = parts.flatMap((part): EntryRun[] => {
    const { first } = part.record;
    return first
      ? [{ first: pathText(first), entries: () => entriesOfPart(part, keyring, onLoss) }]
      : [];
  });
  const spanning = piecesByFile(parts)
    .filter(isWholeFile)
    .map((pieces) => ({
      first: pathText((pieces[0] as PlacedPiece).piece.path),
      entries: () => [joinedEntry(pieces, keyring)],
    }));
  const restated = parts.flatMap(({ record }): EntryRun[] => {
    const changes = (): Entry[] => record.restated.map(fromRow).sort(byPath);
    const withEarlier = (change: Entry): Entry[] => {
      const earlier = before?.find(change.path);
      return earlier ? [restatedAs(earlier, change)] : [];
    };
    const [first] = changes();
    return first ? [{ first: first.path, entries: () => changes().flatMap(withEarlier) }] : [];
  });
  return [...listed, ...spanning, ...restated];
}

export function* mergedEntries(runs: EntryRun[]): Generator<Entry> {
  const waiting = runs.toSorted((a, b) => comparePaths(b.first, a.first));
  /** The one with the least path is last. */
  const active: { head: Entry; rest: Iterator<Entry> }[] = [];
  const advance = (rest: Iterator<Entry>): void => {
    const next = rest.next();
    if (next.done) return;
    const place = countLeading(active, ({ head }) => byPath(head, next.value) > 0);
    active.splice(place, 0, { head: next.value, rest });
  };
  try {
    for (let previous: Entry | undefined; ;) {
      const [least, due] = [active.at(-1), waiting.at(-1)];
      if (due && (!least || comparePaths(due.first, least.head.path) <= 0)) {
        advance((waiting.pop() as EntryRun).entries()[Symbol.iterator]());
        continue;
      }
      if (!least) return;
      const { head } = least;
      if (previous && byPath(previous, head) >= 0) {
        const kind = isFile(head) ? 'files' : 'entries';
        throw damage(`Two ${kind} in the parts of one commit are both named ${head.path}.`);
      }
      yield (previous = head);
      active.pop();
      advance(least.rest);
    }
  } finally {
    for (const { rest } of active) rest.return?.();
  }
}
