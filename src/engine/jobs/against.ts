import { statSync } from 'node:fs';
import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/entry.js';
import { ColdframeError, attempt } from '../errors.js';
import { comparePaths, onDisk, parentOf } from '../path-text.js';
import type { Differences, PathText } from '../reports.js';
import { keptByContent } from './gzip-names.js';
import type { Job } from './job.js';
import { UnreadableInput, hashInput } from './read-input.js';
import { nameSources, scan } from './scan.js';

const NAMES_SHOWN = 10;

/** Refuses a mistyped source, so that it is not found out only after the archive has been read. */
export function requireComparable(archive: Archive, entries: Entry[], sources: string[]): void {
  const named = nameSources(sources);
  const names = [...named.keys()];
  if (!names.some((name) => archive.catalog.find(name) ?? keptByContent(archive, name))) {
    const tops = entries.filter(({ path }) => !path.includes('/')).map(({ path }) => path);
    const message = `${archive.path} holds nothing named ${names.join(' or ')}. It holds ${tops.slice(0, NAMES_SHOWN).join(', ') || 'no files'}.`;
    throw new ColdframeError('usage', message);
  }
  for (const location of named.values())
    attempt(`read ${location}`, () => statSync(onDisk(location)));
}

function isWithinAny(path: PathText, folders: Set<PathText>): boolean {
  return path !== '' && (folders.has(path) || isWithinAny(parentOf(path), folders));
}

/** Compares the archive's entries with the sources of the same names, by their bytes. */
export async function compareWithDisk(
  archive: Archive,
  entries: Entry[],
  sources: string[],
  job: Job,
): Promise<Differences> {
  const names = new Set(nameSources(sources).keys());
  const { files, others, omitted } = await scan(sources, job, [archive.path]);
  const unseen = new Map(
    entries.filter(({ path }) => isWithinAny(path, names)).map((entry) => [entry.path, entry]),
  );
  const found: Differences = {
    identical: 0,
    contentMatched: 0,
    changed: [],
    missing: [],
    added: [],
    unreadable: [],
  };
  const take = (path: PathText): Entry | undefined => {
    const entry = unseen.get(path);
    if (!unseen.delete(path)) found.added.push(path);
    return entry;
  };

  for (const { path, type, linkTarget } of others) {
    const entry = take(path);
    if (entry && (entry.type !== type || entry.linkTarget !== linkTarget)) found.changed.push(path);
  }
  job.begin(
    'comparing',
    files.reduce((sum, { size }) => sum + size, 0),
    files.length,
  );
  for (const file of files) {
    const { path } = file.attributes;
    const byContent = keptByContent(archive, path);
    const entry = byContent ?? take(path);
    if (byContent) unseen.delete(byContent.path);
    try {
      const { size, sha256, gzip } = entry?.content ?? {};
      const sameSize = (byContent ? gzip?.gzipBytes : size) === file.size;
      if (
        sameSize &&
        (await hashInput(file, job, true)) === (byContent ? gzip?.gzipSha256 : sha256)
      )
        found[gzip?.kept === 'content' ? 'contentMatched' : 'identical']++;
      else if (entry) found.changed.push(path);
    } catch (error) {
      if (!(error instanceof UnreadableInput)) throw error;
      found.unreadable.push({ path, reason: error.message, missing: true });
    }
    await job.advance(0, 1);
  }

  const links = new Set(others.filter(({ type }) => type === 'link').map(({ path }) => path));
  const unexamined = omitted.filter(({ path }) => !links.has(path));
  found.unreadable = found.unreadable.concat(unexamined.filter(({ missing }) => missing));
  const skipped = new Set(unexamined.map(({ path }) => path));
  found.missing = [...unseen.keys()].filter((path) => !isWithinAny(path, skipped));
  for (const list of [found.changed, found.added]) list.sort(comparePaths);
  return found;
}
