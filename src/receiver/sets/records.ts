// The `set` and `part` of a root, as docs/format/sets.md has them. What only writers need is passed over.
import { readEntry, readPath, type Entry } from '../entries.js';
import { LIMITS } from '../limits.js';
import { asBytes, asCount, asList, asMap, asPartName, asText, must } from '../refusal.js';

export interface PartRow {
  number: number;
  name: string;
  digest?: Buffer;
  start?: Buffer;
}

export interface Piece {
  /** The path that its part lists it under, and that of the whole file. */
  entry: string;
  path: string;
  offset: number;
  length: number;
  sha256: Buffer;
  fileBytes: number;
  fileSha256?: Buffer;
}

export interface PartRecord {
  set: string;
  name: string;
  commit: number;
  job: string;
  follows?: string;
  share: number;
  shares: number;
  place: number;
  isLast: boolean;
  pieces: Piece[];
  restated: Entry[];
  cleared: string[];
  replaces: string[];
  beside: string[];
}

export function readPartRows(set: unknown): PartRow[] {
  const rows = asList(asMap(set).parts, LIMITS.parts)
    .map(asMap)
    .map(({ number, name, digest, start }) => ({
      number: asCount(number, LIMITS.partNumber),
      name: asPartName(name),
      digest: asBytes(digest),
      start: asBytes(start),
    }));
  const distinct = new Set(rows.flatMap(({ number, name }) => [number, name]));
  must(distinct.size === 2 * rows.length, 'the list of parts is malformed');
  return rows;
}

function readPiece(fields: Record<string, unknown>): Piece {
  const piece = {
    entry: readPath(asBytes(fields.entry)),
    path: readPath(asBytes(fields.path)),
    offset: asCount(fields.offset),
    length: asCount(fields.length),
    sha256: asBytes(fields.sha256),
    fileBytes: asCount(fields.fileBytes, LIMITS.fileBytes),
    fileSha256: fields.fileSha256 === undefined ? undefined : asBytes(fields.fileSha256),
  };
  must(piece.length > 0 && piece.offset + piece.length <= piece.fileBytes, 'a piece is malformed');
  return piece;
}

export function readPartRecord(part: unknown): PartRecord {
  const fields = asMap(part);
  return {
    set: asText(fields.set),
    name: asPartName(fields.name),
    commit: asCount(fields.commit, LIMITS.commits),
    job: asText(fields.job),
    follows: fields.follows === null ? undefined : asText(fields.follows),
    share: asCount(fields.share, LIMITS.parts),
    shares: asCount(fields.shares, LIMITS.parts),
    place: asCount(fields.place, LIMITS.parts),
    isLast: fields.isLast === true,
    pieces: asList(fields.pieces).map(asMap).map(readPiece),
    restated: asList(fields.restated).map(readEntry),
    cleared: asList(fields.cleared).map((path) => asBytes(path).toString('latin1')),
    replaces: asList(fields.replaces).map(asPartName),
    beside: asList(fields.beside).map(asPartName),
  };
}
