import { allWithin, joined, type Range } from '../../base/ranges.js';
import { FrameKind } from '../../frames/frame.js';
import type { Damage, Protection } from '../../reports.js';
import type { Archive } from '../archive.js';
import type { ArchiveFile } from '../archive-file.js';
import type { OnAudited } from '../audit.js';
import { HEADER_BYTES } from '../header.js';
import { possibleEnd } from '../last-commit.js';
import { Cover, currentCovers } from './cover.js';
import { findCovers, listedCovers } from './find-covers.js';
import { mendCover, type Mending } from './mend.js';
import { otherCopyOffset } from './rebuild.js';

/** Repair data, in percent, where a job is not told how much. */
export const DEFAULT_PARITY = 5;

/** The percentage that an archive goes on with. In format 1, having none was no choice but the default. */
export function parityKept({ last: { commit } }: Archive): number {
  return commit.root.parity || (commit.formatVersion === 1 ? DEFAULT_PARITY : 0);
}

/** Where the first bytes lie that would not survive a run of `floorBytes`, or the archive's end. */
export function firstWeakByte(archive: Archive, floorBytes: number): number {
  let end = HEADER_BYTES;
  for (const cover of currentCovers(listedCovers(archive)).reverse()) {
    if (cover.from !== end || cover.mendableRunBytes() < floorBytes) break;
    end = cover.end;
  }
  return end;
}

/** Damage can strike anywhere, so the weakest cover decides, and a gap between covers is fatal. */
function weakest(covers: Cover[], length: number, survives: (cover: Cover) => number): number {
  let coveredFrom = length;
  let least = Infinity;
  for (const cover of currentCovers(covers)) {
    if (cover.end !== coveredFrom) return 0;
    coveredFrom = cover.from;
    least = Math.min(least, survives(cover));
  }
  return coveredFrom === HEADER_BYTES ? least : 0;
}

function fullBytes({ last }: Archive): number {
  const { parity } = last.commit.root;
  if (parity === 0) return 0;
  return Cover.atPercent(HEADER_BYTES, last.length, parity).mendableRunBytes();
}

export function protectionWhenWhole(archive: Archive): Protection {
  const survives = (cover: Cover): number => cover.mendableRunBytes();
  return {
    mendable: null,
    repairable: false,
    survivesBytes: (archive.set?.parts ?? []).reduce(
      (least, part) => Math.min(least, part.survivesBytes),
      weakest(listedCovers(archive), archive.last.length, survives),
    ),
    fullBytes: fullBytes(archive),
  };
}

/** What `rebuildStructure` can bring back once everything else is whole. */
function rebuildable(archive: Archive | undefined, covers: Cover[], damaged: Range[]): Range[] {
  const ranges: Range[] = [[0, HEADER_BYTES], ...covers.map(({ to, end }): Range => [to, end])];
  if (!archive) return ranges;
  for (const commit of archive.readableCommits()) {
    const cover = Cover.of(commit);
    if (cover) ranges.push([cover.to, cover.end]);
    if (!archive.stored.wholeFrame(commit.recordOffset, FrameKind.commit)) {
      ranges.push([commit.recordOffset, commit.recordEnd]);
    }
    for (const place of commit.places()) {
      const otherCopy = otherCopyOffset(commit, place);
      if (
        otherCopy &&
        !damaged.some(([from, to]) => from < otherCopy + place.length && otherCopy < to)
      ) {
        ranges.push([place.offset, place.offset + place.length]);
      }
    }
  }
  return ranges;
}

/** Mends in memory, a group at a time, and keeps only the outcome for each cover. */
async function mendOnTrial(file: ArchiveFile, onDone: OnAudited): Promise<Map<Cover, Mending>> {
  const outcomes = new Map<Cover, Mending>();
  for (const cover of await findCovers(file, onDone)) {
    outcomes.set(cover, await mendCover(file, cover, () => undefined, onDone));
  }
  return outcomes;
}

/** The ranges that the covers can bring back; none if they found nothing to put right. */
function mendableRanges(file: ArchiveFile, outcomes: Map<Cover, Mending>): Range[] {
  const complete = [...outcomes].filter(([, outcome]) => outcome.complete);
  if (!file.hasMovedCells && !complete.some(([, { mendedCells }]) => mendedCells > 0)) return [];
  return complete.map(([{ from, to }]) => [from, to]);
}

export async function protectionWhenDamaged(
  archive: Archive,
  damage: Damage[],
  filesLost: boolean,
  onDone: OnAudited,
): Promise<Protection> {
  const { stored, last } = archive;
  const outcomes = await mendOnTrial(stored, onDone);
  const covers = [...outcomes.keys()];
  const mended = mendableRanges(stored, outcomes);
  // A copy has no bad sectors or shifts. The frames that those have spoilt are listed apart.
  const ofTheFile = new Set(stored.damageBefore(last.length).map(({ what }) => what));
  const damaged = joined(
    damage
      .filter(({ what }) => !ofTheFile.has(what))
      .map(({ offset, length }): Range => [offset, offset + (length || 1)]),
  );
  // Under a damaged slot, bytes after the last commit may be all that is left of a later one.
  const unexplained: Range[] = [[archive.readableCommits().at(-1)?.recordEnd ?? 0, last.length]];
  const mendable =
    (mended.length > 0 || !filesLost) &&
    allWithin(
      [...damaged, ...unexplained.filter(([from, to]) => from < to)],
      [...mended, ...rebuildable(archive, covers, damaged)],
    );
  const survives = (cover: Cover): number => outcomes.get(cover)?.survivesBytes ?? 0;
  return {
    mendable,
    repairable: mendable || [...outcomes.values()].some(({ mendedCells }) => mendedCells > 0),
    survivesBytes: mendable ? weakest(covers, last.length, survives) : 0,
    fullBytes: fullBytes(archive),
  };
}

/** Whether a file with no readable catalog can be mended; undefined if it has no repair data. */
export async function mendableWithoutCatalog(
  file: ArchiveFile,
  onDone: OnAudited,
): Promise<boolean | undefined> {
  const outcomes = await mendOnTrial(file, onDone);
  const covers = [...outcomes.keys()];
  const [newest] = covers;
  if (!newest) return undefined;
  const whole: Range = [0, Math.max(newest.end, possibleEnd(file))];
  const offered = [...mendableRanges(file, outcomes), ...rebuildable(undefined, covers, [])];
  return allWithin([whole], offered);
}
