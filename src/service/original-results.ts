// What each job says of the originals.
import { dirname, join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ArchiveRef, FileRef } from '../contract/requests.js';
import { isWithinAny, parentOf } from '../engine/base/path-text.js';
import type { Differences, ExtractReport, FileReport, PackReport } from '../engine/index.js';
import { pathsOnDisk } from '../engine/inspect/original-names.js';
import { DIFFERS } from '../engine/pipeline/commit/sort-out.js';
import { namesInFolder } from '../engine/store/disk.js';
import { contentNameOf } from '../engine/wrappers/registry.js';
import { needsAbsentPart } from './absent-parts.js';
import type { Archives } from './archives.js';
import {
  afterLooking,
  changedAt,
  firstThere,
  placeOfFile,
  type Sighting,
  sightingsAmong,
} from './changed-originals.js';
import type { ChangedOriginal, JobRecord, Source } from './job-record.js';
import { pathsOf } from './name-lists.js';
import { withSources } from './originals.js';
import type { PartStamps } from './parts.js';

/** An empty folder may be the mount point of a drive that is unplugged. */
function holdsAnything(folder: string): boolean {
  try {
    return namesInFolder(folder).length > 0;
  } catch {
    return false;
  }
}

/** What a job that packs has learnt of the originals. `entries` are all that the archive now has. */
export function afterPacking(
  known: ChangedOriginal[],
  entries: FileReport[],
  { omitted, unchanged, entries: written }: PackReport,
  places: Source[],
  partStamps: PartStamps,
): ChangedOriginal[] {
  const omissions = new Map(omitted.map((one) => [one.path, one]));
  const held = new Set(known.length > 0 ? [...pathsOf(written), ...unchanged] : []);
  const isHeld = ({ path, name }: Sighting): boolean =>
    (held.has(name) || held.has(path)) && !omissions.has(name) && !omissions.has(path);
  const differs = (file: FileReport): boolean => {
    const omission = omissions.get(file.path);
    if (file.type === 'folder' || !omission?.missing) return false;
    // The same file is not taken either while its part is away.
    return omission.reason === DIFFERS || !needsAbsentPart(file, partStamps);
  };
  return afterLooking(
    known,
    (path) => sightingsAmong(places, path).filter(isHeld),
    pathsOf(omissions.size > 0 ? entries.filter(differs) : [])
      .flatMap((path) => firstThere(sightingsAmong(places, path)))
      .map(changedAt),
  );
}

/** What a comparison says of the originals: which have changed, and where they lie now. */
export function afterComparing(
  record: JobRecord,
  entries: FileReport[],
  found: Differences,
): JobRecord {
  const held = new Set(pathsOf(entries));
  const entryFor = (path: string): string => (held.has(path) ? path : contentNameOf(path));
  const compared = found.compared.filter(({ path }) => held.has(entryFor(path)));
  // A folder in which nothing matched is a wrong pick, whatever its name.
  const matched = found.identical + found.contentMatched > 0;
  const places = compared
    .filter(({ path }) => !path.includes('/'))
    .filter(({ path }) => matched || !record.sources.some(([name]) => name === path))
    .map(({ path, source }): Source => [path, source]);
  const sources = withSources(record.sources, places);
  const looked = compared.map(({ path, source }): Source => [path, source]);
  const unread = new Set(pathsOf(found.unreadable));
  const [changed, missing] = [new Set(found.changed), new Set(found.missing)];
  const isDeleted = ({ location }: Sighting): boolean =>
    matched && holdsAnything(dirname(location));
  const isSettled = (at: Sighting): boolean =>
    !changed.has(at.name) &&
    !isWithinAny(at.name, unread) &&
    (!missing.has(at.path) || isDeleted(at));
  const knownPlaces = new Set(record.changed.map(({ place }) => place));
  const differing = found.changed.flatMap((name) => {
    const path = entryFor(name);
    const among = (some: Source[]): Sighting[] =>
      sightingsAmong(some, path).filter((at) => at.name === name);
    const isKnown = ({ place }: ChangedOriginal): boolean =>
      knownPlaces.has(place) ||
      among(sources).some(({ location }) => placeOfFile(location) === place);
    return among(looked)
      .map(changedAt)
      .map((one) => (matched || isKnown(one) ? one : { ...one, place: null }));
  });
  const settled = (path: string): Sighting[] => sightingsAmong(looked, path).filter(isSettled);
  return { ...record, sources, changed: afterLooking(record.changed, settled, differing) };
}

/** An original that has been restored in its own place no longer differs. */
export async function recordRestore(
  archives: Archives,
  view: ArchiveRef,
  { target, entries: restored }: ExtractReport,
): Promise<void> {
  // The files are restored even if the archive has gone since.
  const open = await archives.reread(view).catch(() => null);
  if (!open?.record.changed.length) return;
  const { info: listed, entries, record, stamp } = open;
  const whole = new Set(pathsOf(restored));
  const changed = afterLooking(record.changed, (path) =>
    whole.has(path) ? [{ path, name: path, location: join(target, path) }] : [],
  );
  await archives.keep(listed, entries, { ...record, changed }, stamp);
}

/** The table must not call a file identical once Inspect has seen that its original is not. */
export async function recordInspection(
  archives: Archives,
  file: FileRef,
  location: string,
  differing: string[],
  identical: string[],
): Promise<void> {
  const { info: listed, entries, record, stamp } = await archives.get(file);
  // The other slices and the sidecars are read from beside it.
  const readFrom = (path: string): Sighting[] => {
    if (path === file.path) return [{ path, name: path, location }];
    const beside = join(dirname(location), posix.relative(`/${parentOf(file.path)}`, `/${path}`));
    return firstThere(
      pathsOnDisk(beside, true).map((one) => ({ path, name: path, location: one })),
    );
  };
  const same = new Set(identical);
  const changed = afterLooking(
    record.changed,
    (path) => (same.has(path) ? readFrom(path) : []),
    differing.flatMap(readFrom).map(changedAt),
  );
  if (isDeepStrictEqual(changed, record.changed)) return;
  await archives.keep(listed, entries, { ...record, changed }, stamp);
}
