import { pathText } from '../../../base/path-text.js';
import type { Omission } from '../../../reports.js';
import { lacking } from '../../scan/walk.js';
import { isWholeFile, piecesByFile } from '../index-entries.js';
import type { PartSummary } from '../part-summary.js';

export const LOST_PIECES = 'some of its pieces were missing when the index was rebuilt';

/** A job that gave a file up has left its first pieces, and says so. */
export function filesLackingPieces(parts: PartSummary[]): Omission[] {
  const told = new Set(parts.flatMap(({ omitted }) => omitted.map(({ path }) => path)));
  return piecesByFile(parts)
    .filter((pieces) => !isWholeFile(pieces))
    .map(([one]) => pathText(one?.piece.path ?? new Uint8Array()))
    .filter((path) => !told.has(path))
    .map((path) => lacking(path, LOST_PIECES));
}
