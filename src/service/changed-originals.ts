// Which originals differ from the archive, and where. Only a look at that very place takes it back.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin, onDisk } from '../engine/base/path-text.js';
import { stampOf } from '../engine/inspect/file-pair.js';
import { pathsOnDisk } from '../engine/inspect/original-names.js';
import type { ChangedOriginal, Source } from './job-record.js';
import { placeOf } from './nested-sources.js';

/** An entry, and a file on disk that stands for it. */
export interface Sighting {
  path: string;
  /** The entry's path, or that of the gzip file whose content it keeps. */
  name: string;
  location: string;
}

/** Where an entry's original would lie among these sources. */
export function sightingsAmong(sources: Source[], path: string): Sighting[] {
  return pathsOnDisk(path, true).flatMap((name) =>
    sources
      .filter(([top]) => isWithin(name, top))
      .map(([top, location]) => ({ path, name, location: join(location, name.slice(top.length)) })),
  );
}

/** The first that is there, or else the likeliest. */
export function firstThere(sightings: Sighting[]): Sighting[] {
  const found = sightings.find(({ location }) => existsSync(onDisk(location))) ?? sightings[0];
  return found ? [found] : [];
}

/** The original may itself be a link, so only its folder is resolved. */
export function placeOfFile(location: string): string {
  return join(placeOf(dirname(location)), basename(location));
}

export function changedAt({ path, location }: Omit<Sighting, 'name'>): ChangedOriginal {
  return { path, place: placeOfFile(location), stamp: stampOf(location) };
}

function liesAt({ place, stamp }: ChangedOriginal, { location }: Sighting): boolean {
  if (place === null || place === placeOfFile(location)) return true;
  return stamp !== '' && stamp === stampOf(location);
}

/** `settled` gives the places at which a job has found nothing of an entry that the archive lacks. */
export function afterLooking(
  known: ChangedOriginal[],
  settled: (path: string) => Sighting[],
  found: ChangedOriginal[] = [],
): ChangedOriginal[] {
  const left = known.filter((one) => !settled(one.path).some((at) => liesAt(one, at)));
  const byPlace = [...left, ...found].map((one) => [`${one.path}\0${one.place}`, one] as const);
  return [...new Map(byPlace).values()];
}
