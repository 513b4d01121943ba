import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { FileReport } from '../engine/index.js';
import { pathsOnDisk } from '../engine/inspect/original-names.js';
import { isWithin, onDisk } from '../engine/path-text.js';
import { type Archives, digestsOf, type OpenArchive } from './archives.js';
import type { JobRecord } from './records.js';

/** A folder or file of the archive, at any depth, and where its original lies. */
export type Source = JobRecord['sources'][number];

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

/** The place that fits the file best and, among equals, comes last. */
export function bestOriginal(
  sources: Source[],
  file: FileReport,
): (Original & { fit: number }) | null {
  const candidates = sources.toReversed().flatMap((source) => {
    const [name, location] = source;
    return namesOf(file)
      .filter((path) => isWithin(path, name))
      .map((path) => join(location, path.slice(name.length)))
      .map((path) => ({ source, path, fit: fitOf(path, file) }));
  });
  return candidates.toSorted((a, b) => b.fit - a.fit)[0] ?? null;
}

/** Where a file's original lies, or should; null if this app never saw it. */
export async function originalOf(
  archives: Archives,
  { info, record }: OpenArchive,
  file: FileReport,
): Promise<ReturnType<typeof bestOriginal>> {
  const known = bestOriginal(record.sources, file);
  if (known?.fit === Fit.unchanged) return known;
  // Folders of one name may have been added from several places, which their own commits remember.
  const records = await Promise.all(
    (await digestsOf(info)).map((digest) => archives.records.read(digest)),
  );
  return bestOriginal([...records.flatMap(({ sources }) => sources), ...record.sources], file);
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

/** Adds a place to those that are known. None of the others is forgotten. */
export async function rememberSource(
  archives: Archives,
  { info, entries, record, stamp }: OpenArchive,
  source: Source,
): Promise<void> {
  const others = record.sources.filter(
    ([name, location]) => name !== source[0] || location !== source[1],
  );
  await archives.keep(info, entries, { ...record, sources: [...others, source] }, stamp);
}
