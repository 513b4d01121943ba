import type { Archive } from '../archive.js';
import type { ArchiveFile } from '../archive-file.js';
import type { OnAudited } from '../audit.js';
import { possibleEnd } from '../last-commit.js';
import { Cover } from './cover.js';
import { locateCells } from './locate-cells.js';

/** The covers that the readable commits name, newest first. */
export function listedCovers(archive: Archive): Cover[] {
  return archive
    .readableCommits()
    .flatMap((commit) => Cover.of(commit) ?? [])
    .reverse();
}

/** The covers that a damaged file has left, newest first, with their moved cells found again. */
export async function findCovers(file: ArchiveFile, onDone: OnAudited): Promise<Cover[]> {
  const { commits, covers: sighted } = file.search();
  // A catalog may claim terabytes that are not there.
  const end = Math.min(file.size, possibleEnd(file));
  const all = [...sighted, ...commits.flatMap((commit) => Cover.of(commit) ?? [])];
  const byEnd = new Map(all.filter(({ to }) => to < end).map((cover) => [cover.to, cover]));
  const covers = [...byEnd.values()].sort((a, b) => b.to - a.to);
  for (const cover of covers) await locateCells(file, cover, onDone);
  return covers;
}
