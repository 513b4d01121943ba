import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { FileReport } from '../engine/index.js';
import { pathsOnDisk } from '../engine/inspect/original-names.js';
import { isWithin, onDisk } from '../engine/base/path-text.js';
import type { Archives } from './archives.js';
import type { OpenArchive } from './open-commit.js';
import type { Source } from './job-record.js';

export interface Original {
  source: Source;
  path: string;
}

/** How well a file on disk fits an entry. */
const Fit = { absent: 0, present: 1, unchanged: 2 } as const;

function namesOf(file: FileReport): string[] {
  return pathsOnDisk(file.path, file.gzip?.kept === 'content');
}

function fitOf(path: string, file: FileReport): number {
  try {
    const stats = statSync(onDisk(path));
    if (!stats.isFile()) return Fit.absent;
    const isSameSize = file.gzip?.kept === 'content' || stats.size === file.originalBytes;
    const isSameTime = Math.abs(stats.mtimeMs - Date.parse(file.modified)) <= 1;
    return isSameSize && isSameTime ? Fit.unchanged : Fit.present;
  } catch {
    return Fit.absent;
  }
}

/** The latest first. */
function candidatesFor(sources: Source[], file: FileReport): (Original & { fit: number })[] {
  return sources.toReversed().flatMap((source) => {
    const [name, location] = source;
    return namesOf(file)
      .filter((path) => isWithin(path, name))
      .map((path) => join(location, path.slice(name.length)))
      .map((path) => ({ source, path, fit: fitOf(path, file) }));
  });
}

/** The place that fits the file best and, among equals, comes last. */
export function bestOriginal(
  sources: Source[],
  file: FileReport,
): (Original & { fit: number }) | null {
  return candidatesFor(sources, file).toSorted((a, b) => b.fit - a.fit)[0] ?? null;
}

/** Adds places to those that are known, as the latest. None of the others is forgotten. */
export function withSources(known: Source[], more: Source[]): Source[] {
  const latestFirst = [...known, ...more].reverse();
  return [
    ...new Map(latestFirst.map((source) => [JSON.stringify(source), source])).values(),
  ].reverse();
}

/** The places that the records of all the archive's commits name, the open one's last. */
export async function allSources(
  archives: Archives,
  { info, record }: OpenArchive,
): Promise<Source[]> {
  let sources: Source[] = [];
  const records = await archives.recordsOf(info);
  for (const digest of await archives.digestsOf(info)) {
    sources = withSources(sources, (await records.read(digest)).sources);
  }
  return withSources(sources, record.sources);
}

/**
 * A place's own path can name a participant. So where files of a folder with several places have
 * been erased, only the places stay in which a remaining file is found.
 */
export function sourcesLeft(sources: Source[], erased: string[], left: FileReport[]): Source[] {
  return sources.filter((source) => {
    const [name] = source;
    const hasRival = sources.some((other) => other !== source && isWithin(name, other[0]));
    if (!hasRival || !erased.some((path) => isWithin(path, name))) return true;
    return left.some((file) => {
      const best = file.type === 'file' && isWithin(file.path, name) && bestOriginal(sources, file);
      return best && best.source === source && best.fit > Fit.absent;
    });
  });
}

/** Where a file's original lies, or should; null if this app never saw it. */
export async function originalOf(
  archives: Archives,
  open: OpenArchive,
  file: FileReport,
): Promise<ReturnType<typeof bestOriginal>> {
  const known = bestOriginal(open.record.sources, file);
  // A place may have been picked while another commit was open.
  return known?.fit === Fit.unchanged
    ? known
    : bestOriginal(await allSources(archives, open), file);
}

/**
 * What a picked path stands for, if one of these files is found through it: the file itself, any of
 * the folders that it lies in, or the one that holds the outermost.
 */
export function sourceAt(picked: string, files: FileReport[]): Source | undefined {
  for (const file of files) {
    const readings = namesOf(file).flatMap((path): Source[] => {
      const parts = path.split('/');
      const top = parts[0] ?? '';
      const folders = parts.map((_, depth): Source => [
        parts.slice(0, depth + 1).join('/'),
        picked,
      ]);
      return [[top, join(picked, top)], ...folders.reverse()];
    });
    const found = bestOriginal(readings, file);
    if (found && found.fit > Fit.absent) return found.source;
  }
  return undefined;
}
