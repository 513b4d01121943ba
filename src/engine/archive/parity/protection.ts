import { ColdframeError } from '../../errors.js';
import type { Damage, Protection } from '../../reports.js';
import type { Archive } from '../archive.js';
import type { OnAudited } from '../audit.js';
import { FrameKind } from '../frame.js';
import { HEADER_BYTES } from '../header.js';
import { Cover, currentCovers, type Range } from './cover.js';
import { findCovers, listedCovers, possibleEnd } from './find-covers.js';
import { mendCover, type Mending } from './mend.js';
import { twinOffset, wholeFrame } from './rebuild.js';

/** A stretch can strike anywhere, so the weakest cover decides, and a gap between covers is fatal. */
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
  return parity > 0 ? Cover.atPercent(HEADER_BYTES, last.length, parity).stretchBytes() : 0;
}

export function protectionWhenWhole(archive: Archive): Protection {
  const survives = (cover: Cover): number => cover.stretchBytes();
  return {
    mendable: null,
    survivesBytes: weakest(listedCovers(archive), archive.last.length, survives),
    fullBytes: fullBytes(archive),
  };
}

function joined(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [from, to] of ranges.toSorted(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else result.push([from, to]);
  }
  return result;
}

function allWithin(needed: Range[], offered: Range[]): boolean {
  const union = joined(offered);
  return needed.every(([from, to]) => union.some(([low, high]) => low <= from && to <= high));
}

/** What `rebuildStructure` can bring back once everything else is whole. */
function rebuildable(archive: Archive | undefined, covers: Cover[], damaged: Range[]): Range[] {
  const ranges: Range[] = [[0, HEADER_BYTES], ...covers.map(({ to, end }): Range => [to, end])];
  if (!archive) return ranges;
  for (const commit of archive.commits()) {
    if (commit instanceof ColdframeError) continue;
    if (!wholeFrame(archive, commit.recordOffset, FrameKind.commit)) {
      ranges.push([commit.recordOffset, commit.recordEnd]);
    }
    for (const place of commit.places()) {
      const twin = twinOffset(commit, place);
      if (twin && !damaged.some(([from, to]) => from < twin + place.length && twin < to)) {
        ranges.push([place.offset, place.offset + place.length]);
      }
    }
  }
  return ranges;
}

/** Mends in memory, a group at a time, and keeps only the outcome. */
async function rehearse(
  descriptor: number,
  covers: Cover[],
  onDone: OnAudited,
): Promise<Map<Cover, Mending>> {
  const outcomes = new Map<Cover, Mending>();
  for (const cover of covers) {
    outcomes.set(cover, await mendCover(descriptor, cover, () => undefined, onDone));
  }
  return outcomes;
}

/** The ranges that the covers can bring back; none if they found nothing to put right. */
function mendableRanges(outcomes: Map<Cover, Mending>): Range[] {
  const complete = [...outcomes].filter(([, outcome]) => outcome.complete);
  if (!complete.some(([, { mendedCells }]) => mendedCells > 0)) return [];
  return complete.map(([{ from, to }]) => [from, to]);
}

export async function protectionWhenDamaged(
  archive: Archive,
  damage: Damage[],
  filesLost: boolean,
  onDone: OnAudited,
): Promise<Protection> {
  const covers = findCovers(archive.descriptor, archive);
  const outcomes = await rehearse(archive.descriptor, covers, onDone);
  const mended = mendableRanges(outcomes);
  const found = damage.map(({ offset, length }): Range => [offset, offset + (length || 1)]);
  const unexplained: Range = [archive.last.length, possibleEnd(archive.descriptor)];
  const damaged = joined([...found, unexplained].filter(([from, to]) => from < to));
  const mendable =
    (mended.length > 0 || !filesLost) &&
    allWithin(damaged, [...mended, ...rebuildable(archive, covers, damaged)]);
  const survives = (cover: Cover): number => outcomes.get(cover)?.survivesBytes ?? 0;
  return {
    mendable,
    survivesBytes: mendable ? weakest(covers, archive.last.length, survives) : 0,
    fullBytes: fullBytes(archive),
  };
}

/** Whether a file with no readable catalog can be mended; undefined if it has no repair data. */
export async function mendableWithoutCatalog(
  descriptor: number,
  onDone: OnAudited,
): Promise<boolean | undefined> {
  const covers = findCovers(descriptor);
  const [newest] = covers;
  if (!newest) return undefined;
  const whole: Range = [0, Math.max(newest.end, possibleEnd(descriptor))];
  const mended = mendableRanges(await rehearse(descriptor, covers, onDone));
  return allWithin([whole], [...mended, ...rebuildable(undefined, covers, [])]);
}
