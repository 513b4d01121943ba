// Finds what each folder or file on disk is the counterpart of in an archive.
import { statSync, type Stats } from 'node:fs';
import { join, sep } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import type { Entry } from '../../archive/catalog/entry.js';
import { isContentOnly, sourceForm } from '../../archive/catalog/wrapping.js';
import { ColdframeError, attempt } from '../../base/errors.js';
import { isWithin, nameOf, onDisk, parentOf, type PathText } from '../../base/path-text.js';
import { FolderNames } from '../../files/folder-names.js';
import { findIfListed } from '../../files/follow-links.js';
import { locateSource } from '../../pipeline/scan/scan.js';
import type { Counterpart } from '../../reports.js';
import { namesInFolder } from '../../store/disk.js';
import { contentNameOf, wrappedNamesOf } from '../../wrappers/registry.js';
import { RestoredCopy } from './restored-copy.js';

const NAMES_SHOWN = 10;
/** At most this many of a candidate's files are looked for on disk. */
const SAMPLE_FILES = 1000;
const MOST_HELD_FILES = 50_000;
/** The top of the archive, which holds its sources. */
const TOP = '';

export interface Pairing {
  /** As they were typed. */
  sources: string[];
  counterparts: Counterpart[];
  /** What lies in a parent folder beside the archive's sources. */
  beside: string[];
  /** Whether a folder stands for the top, so that all of the archive is expected on disk. */
  coversAll: boolean;
}

interface Source {
  name: PathText;
  location: string;
  /** Undefined for a file. */
  children: string[] | undefined;
}

interface Likeness {
  sampled: number;
  present: number;
  sameSize: number;
}

function statsIfAny(location: string): Stats | undefined {
  try {
    return statSync(onDisk(location));
  } catch {
    return undefined;
  }
}

/** The items with the highest score. */
function best<T>(items: T[], scoreOf: (item: T) => number): T[] {
  const scores = items.map(scoreOf);
  const highest = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  return items.filter((_, index) => scores[index] === highest);
}

/** How many names a path and a place on disk share at their ends. A whole path counts for more. */
function sharedEnding(path: PathText, location: string): number {
  const [names, diskNames] = [path.split('/').reverse(), location.split(sep).reverse()];
  const firstOther = names.findIndex((name, index) => name !== diskNames[index]);
  return firstOther < 0 ? names.length + 0.5 : firstOther;
}

function isNamed({ path, content }: Entry, names: Set<PathText>, unzipped: Set<PathText>): boolean {
  return (isContentOnly(content) && unzipped.has(nameOf(path))) || names.has(nameOf(path));
}

function* entriesNamed(entries: Iterable<Entry>, names: PathText[]): Generator<Entry> {
  const [plain, unzipped] = [new Set(names), new Set(names.map(contentNameOf))];
  for (const entry of entries) if (isNamed(entry, plain, unzipped)) yield entry;
}

/** For each candidate folder, how much of it is found under `location`. */
function likenesses(
  entries: Iterable<Entry>,
  folders: PathText[],
  location: string,
): Map<PathText, Likeness> {
  const found = new Map(folders.map((path) => [path, { sampled: 0, present: 0, sameSize: 0 }]));
  for (const { path, content } of entries) {
    if (!content) continue;
    for (let folder = path; folder !== TOP;) {
      folder = parentOf(folder);
      const likeness = found.get(folder);
      if (!likeness || likeness.sampled === SAMPLE_FILES) continue;
      const place = join(location, path.slice(folder.length));
      const zipped = isContentOnly(content) && wrappedNamesOf(place).map(statsIfAny).find(Boolean);
      const stats = zipped || statsIfAny(place);
      likeness.sampled++;
      if (stats) likeness.present++;
      if (stats?.size === (zipped ? sourceForm(content).size : content.size)) likeness.sameSize++;
    }
  }
  return found;
}

/** The paths in the archive that a source is most like: one, unless it is unknown or ambiguous. */
function candidatesFor(entries: Iterable<Entry>, { name, location, children }: Source): PathText[] {
  const namesakes = [...entriesNamed(entries, [name])]
    .filter(({ path, type }) => parentOf(path) === TOP || type === (children ? 'folder' : 'file'))
    .map(({ path }) => (parentOf(path) === TOP ? name : `${parentOf(path)}/${name}`));
  const nearest = best(namesakes, (path) => sharedEnding(path, location));
  if (!children) return nearest;

  const sharingNames = new Set<PathText>();
  for (const { path } of entriesNamed(entries, children)) sharingNames.add(parentOf(path));
  if (nearest.length === 1 && nearest.every((path) => sharingNames.has(path))) return nearest;

  const alike = [...likenesses(entries, [...sharingNames], location)].filter(
    // A README in common does not make a folder a copy.
    ([path, { sampled, present }]) =>
      path === TOP || nearest.includes(path) || (present > 0 && 2 * present >= sampled),
  );
  const likeliest = best(alike, ([, { present, sameSize }]) => present + sameSize).map(
    ([path]) => path,
  );
  if (likeliest.length === 0) return nearest;
  return best(likeliest, (path) => Number(nearest.includes(path)));
}

/** Whether a source has the name of one that was packed and, if it is a folder, some name within that. */
function isPackedSource(archive: Archive, { name, children }: Source): boolean {
  if (!children) return findIfListed(archive, name)?.type === 'file';
  return children.some((child) => findIfListed(archive, `${name}/${child}`));
}

/** A search of millions of entries takes minutes, and they are read afresh for each. */
function entriesToSearch(archive: Archive): Iterable<Entry> {
  const { catalog } = archive;
  const isLong = catalog.totals.files > MOST_HELD_FILES;
  return isLong ? { [Symbol.iterator]: () => catalog.entries() } : [...catalog.entries()];
}

function topsOf(archive: Archive): Entry[] {
  const names = new FolderNames(archive.catalog).get(TOP);
  return [...names].flatMap((name) => findIfListed(archive, name) ?? []);
}

function sourceAt(typed: string): Source {
  const [name, location] = locateSource(typed);
  return attempt(`read ${location}`, () => ({
    name,
    location,
    children: statSync(onDisk(location)).isDirectory() ? namesInFolder(location) : undefined,
  }));
}

function listed(paths: PathText[], separator: string): string {
  const shown = paths.slice(0, NAMES_SHOWN).map((path) => path || 'the top of the archive');
  return shown.join(separator) + (paths.length > NAMES_SHOWN ? ' and more' : '');
}

function requireApart(counterparts: Counterpart[]): void {
  const byPath = new Map<PathText, Counterpart>();
  for (const one of [...counterparts].sort((a, b) => a.path.length - b.path.length)) {
    for (let path = one.path; path !== TOP; path = parentOf(path)) {
      const other = byPath.get(path);
      if (!other) continue;
      const message = `${other.source} and ${one.source} would both be compared with ${one.path}. Compare one at a time.`;
      throw new ColdframeError('usage', message);
    }
    byPath.set(one.path, one);
  }
}

/** Pairs each source with its place in the archive, and refuses where that would be a toss-up. `entries` are all of the archive's. */
export function pairWithArchive(
  archive: Archive,
  typed: string[],
  entries = entriesToSearch(archive),
): Pairing {
  if (typed.length === 0) throw new ColdframeError('usage', 'Name at least one source.');
  const tops = Array.isArray(entries)
    ? (entries as Entry[]).filter(({ path }) => parentOf(path) === TOP)
    : topsOf(archive);
  const copy = new RestoredCopy(archive);
  const asTops = (names: PathText[]): PathText[] => {
    const archived = copy.archivedNames(TOP, names);
    return names.map((name) => archived.get(name) ?? name);
  };
  const sources = typed.map(sourceAt).map((source) => {
    if (!Array.isArray(entries) && isPackedSource(archive, source))
      return { ...source, paths: [source.name] };
    const asTyped = candidatesFor(entries, source);
    if (asTyped.length > 0) return { ...source, paths: asTyped };
    // A restore may have had to rename the archive's own sources.
    const [name = source.name] = asTops([source.name]);
    const children = source.children && asTops(source.children);
    return { ...source, paths: candidatesFor(entries, { ...source, name, children }) };
  });
  if (sources.every(({ paths }) => paths.length === 0)) {
    const names = sources.map(({ name }) => name).join(' or ');
    const held =
      listed(
        tops.map(({ path }) => path),
        ', ',
      ) || 'no files';
    const message = `${archive.path} holds nothing named ${names}, and nothing like it. It holds ${held}.`;
    throw new ColdframeError('usage', message);
  }

  const claimed = sources
    .filter(({ name, paths }) => paths.length === 1 && paths[0] === name)
    .map(({ name }) => name);
  const pairing: Pairing = { sources: typed, counterparts: [], beside: [], coversAll: false };
  for (const { name, location, children = [], paths } of sources) {
    // Beside the folder itself, one that merely looks like it is new data.
    const free = paths.filter(
      (path) => nameOf(path) === name || !claimed.some((top) => isWithin(path, top)),
    );
    if (free.length > 1) {
      const message = `${location} could be ${listed(free, ' or ')} in ${archive.path}. Compare the folder that holds it, or give it the name that it has there.`;
      throw new ColdframeError('usage', message);
    }
    const [path = name] = free;
    if (path !== TOP) {
      const relation =
        free.length === 0
          ? 'new'
          : nameOf(path) !== name
            ? 'renamed'
            : path === name
              ? 'same'
              : 'part';
      pairing.counterparts.push({ source: location, path, relation });
      continue;
    }
    pairing.coversAll = true;
    const held = new Set(tops.map((top) => top.path));
    const byContent = new Set(
      tops.filter(({ content }) => isContentOnly(content)).map((top) => top.path),
    );
    for (const [index, child] of asTops(children).entries()) {
      const source = join(location, children[index] ?? child);
      if (held.has(child) || byContent.has(contentNameOf(child)))
        pairing.counterparts.push({ source, path: child, relation: 'in-parent' });
      else pairing.beside.push(source);
    }
  }
  requireApart(pairing.counterparts);
  return pairing;
}
