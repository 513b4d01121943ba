import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { onDisk } from '../../base/path-text.js';
import { realPath } from '../../store/disk.js';

/** A folder has one identity however it is spelled or mounted. Some drives give it none. */
function identityOf(path: string): string {
  const { dev, ino } = statSync(onDisk(path), { bigint: true });
  return ino === 0n ? realPath(path) : `${dev}:${ino}`;
}

function* upwardsFrom(path: string): Generator<string> {
  yield path;
  if (dirname(path) !== path) yield* upwardsFrom(dirname(path));
}

/** The sources that the archive lies inside, or will once it is written. */
export function sourcesAround(sources: string[], archive: string): string[] {
  const exists = (path: string): boolean => existsSync(onDisk(path));
  // Where the archive's name is a link, the name and the data may lie in different folders.
  const places = [dirname(archive), archive].filter(exists).map(realPath);
  const around = new Set(places.flatMap((place) => [...upwardsFrom(place)]).map(identityOf));
  return sources.filter((source) => exists(source) && around.has(identityOf(source)));
}

export function insideSentence(source: string): string {
  return `The archive lies inside ${source}. Move it before you delete that folder.`;
}

/** Whoever then deletes the originals would delete their archive with them. */
export function placeWarnings(sources: string[], archive: string): string[] {
  return sourcesAround(sources, archive).map(insideSentence);
}
