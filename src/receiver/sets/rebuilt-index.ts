// "How an index follows from the parts" in docs/format/sets.md.
import { Archive, type Reading } from '../archive.js';
import { byPath, type Entry, type Extent, type Omission } from '../entries.js';
import { LIMITS } from '../limits.js';
import { item, messageOf, must } from '../refusal.js';
import { commitsAmong, groupsOf } from './choice.js';
import type { SetFolder } from './folder.js';
import type { PartRecord, PartRow, Piece } from './records.js';

export interface Index {
  rows: PartRow[];
  entries: Entry[];
  omissions: Omission[];
}

interface Part {
  row: PartRow;
  record: PartRecord;
  /** With the set's numbers for frames. */
  entries: Entry[];
  omissions: Omission[];
}

function renumbered(entry: Entry, part: number): Entry {
  if (!entry.file) return entry;
  const moved = (extents: Extent[]): Extent[] =>
    extents.map((extent) => {
      must(extent.frame < LIMITS.frames, `there is no frame ${extent.frame}`);
      return { ...extent, frame: part * LIMITS.frames + extent.frame };
    });
  const layers = entry.file.layers.map((layer) => ({ ...layer, recipe: moved(layer.recipe) }));
  return { ...entry, file: { ...entry.file, extents: moved(entry.file.extents), layers } };
}

function readPart(folder: SetFolder, row: PartRow, { onDamage, key }: Reading): Part[] {
  const tell = (what: string): void => onDamage(`in ${row.name}, ${what}`);
  let archive: Archive | undefined;
  try {
    const { record } = (archive = Archive.open(folder.pathOf(row.name), { onDamage: tell, key }));
    must(record, 'it does not say which set it is of, and can only be read alone');
    must(record.name === row.name, `its name must be ${record.name}`);
    const entries = archive.entries().map((entry) => renumbered(entry, row.number));
    return [{ row, record, entries, omissions: archive.omissions() }];
  } catch (error) {
    onDamage(`${row.name} cannot be used: ${messageOf(error)}`);
    return [];
  } finally {
    archive?.close();
  }
}

/** The file that these are all the pieces of, unless some are missing or not as their records say. */
function joined(pieces: (Piece & { listed?: Entry })[]): Entry | undefined {
  pieces.sort((a, b) => a.offset - b.offset);
  const { listed: last, path, fileBytes: size, fileSha256 } = item(pieces, pieces.length - 1);
  let end = 0;
  for (const { listed, offset, length, sha256, fileBytes } of pieces) {
    const file = listed?.file;
    const isAsRecorded = file?.size === length && file.sha256.equals(sha256) && !file.layers[0];
    if (!isAsRecorded || offset !== end || fileBytes !== size) return undefined;
    end += length;
  }
  if (!last || !fileSha256 || end !== size) return undefined;
  const extents = pieces.flatMap(({ listed }) => listed?.file?.extents ?? []);
  return { ...last, path, file: { size, sha256: fileSha256, extents, layers: [] } };
}

class Catalog {
  readonly entries = new Map<string, Entry>();
  readonly omissions = new Map<string, Omission>();

  constructor(private readonly onDamage: Reading['onDamage']) {}

  takeCommit(parts: Part[]): void {
    const omissions = parts.flatMap((part) => part.omissions);
    for (const path of parts.flatMap(({ record }) => record.cleared)) this.omissions.delete(path);
    for (const omission of omissions) this.omissions.set(omission.path, omission);

    const changes = [
      ...parts.flatMap(({ record, entries }) => {
        const pieces = new Set(record.pieces.map(({ entry }) => entry));
        return entries.filter(({ path, isRepeated }) => !isRepeated && !pieces.has(path));
      }),
      ...this.filesInPieces(parts, new Set(omissions.map(({ path }) => path))),
      ...parts.flatMap(({ record }) => record.restated.flatMap((change) => this.restated(change))),
    ];
    for (const [entry, twin] of groupsOf(changes, ({ path }) => path)) {
      if (twin)
        this.onDamage(`two entries in the parts of one commit are both named ${entry.path}`);
      else this.entries.set(entry.path, entry);
    }
    // They stand in where the part that speaks for a folder is missing.
    for (const entry of parts.flatMap(({ entries }) => entries)) {
      const known = this.entries.get(entry.path);
      if (entry.isRepeated && (!known || known.file || known.linkTarget))
        this.entries.set(entry.path, entry);
    }
  }

  private filesInPieces(parts: Part[], omitted: Set<string>): Entry[] {
    const all = parts.flatMap(({ record, entries }) => {
      const listed = new Map(entries.map((entry) => [entry.path, entry]));
      return record.pieces.map((piece) => ({ ...piece, listed: listed.get(piece.entry) }));
    });
    return groupsOf(all, ({ path }) => path).flatMap((pieces) => {
      const [file, { path }] = [joined(pieces), pieces[0]];
      // A file that changed while it was cut up leaves pieces that are of no use.
      if (!file && !omitted.has(path)) this.onDamage(`the pieces of ${path} do not make it whole`);
      return file ?? [];
    });
  }

  private restated(change: Entry): Entry[] {
    const { path, permissions, owner, accessList, hasListsOrAttributes } = change;
    const earlier = this.entries.get(path);
    return earlier ? [{ ...earlier, permissions, owner, accessList, hasListsOrAttributes }] : [];
  }
}

/** Undefined if the folder has no part that can be read. */
export function rebuildIndex(folder: SetFolder, reading: Reading): Index | undefined {
  const { onDamage } = reading;
  const parts = folder
    .archives()
    .flatMap((name, number) => readPart(folder, { name, number }, reading));
  if (parts.length === 0) return undefined;
  onDamage('the index is lost, so the set is read from the parts that are here');
  const partOf = new Map(parts.map((part) => [part.record, part]));
  const commits = commitsAmong([...partOf.keys()], onDamage);
  const last = commits.at(-1)?.[0]?.commit ?? 0;
  const { commit = last } = reading;
  const exists = Number.isInteger(commit) && commit >= 1 && commit <= last;
  must(exists, `there is no commit ${commit}: the last is ${last}`);

  const catalog = new Catalog(onDamage);
  for (const records of commits.filter((one) => item(one, 0).commit <= commit))
    catalog.takeCommit(records.flatMap((record) => partOf.get(record) ?? []));
  return {
    rows: parts.map(({ row }) => row),
    entries: [...catalog.entries.values()].sort(byPath),
    omissions: [...catalog.omissions.values()],
  };
}
