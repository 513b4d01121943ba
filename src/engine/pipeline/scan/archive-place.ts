import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Encryption } from '../../archive/keys/encryption.js';
import type { Keyring, Secrets } from '../../archive/keys/keyring.js';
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

function sourcesAroundKey(sources: string[], file: string): string[] {
  try {
    return sourcesAround(sources, file);
  } catch {
    // A pipe lies nowhere.
    return [];
  }
}

export function keyInsideSentence(source: string): string {
  return `The archive's key file would be deleted with ${source}. Keep a copy elsewhere.`;
}

/** The sources that hold the key files which open an archive, unless one of those lies outside them all. */
export function sourcesAroundKeys(
  sources: string[],
  encryption: Encryption | undefined,
  keyring: Keyring,
): string[] {
  const files = encryption ? keyring.filesOpening(encryption) : [];
  const around = files.map((file) => sourcesAroundKey(sources, file));
  return around.every(({ length }) => length > 0) ? [...new Set(around.flat())] : [];
}

/** Whoever then deletes the originals would delete their archive, or its key, with them. */
export function placeWarnings(
  sources: string[],
  archive: string,
  { passphraseFile, identityFiles = [] }: Secrets = {},
): string[] {
  const aroundKeys = [passphraseFile ?? [], identityFiles]
    .flat()
    .flatMap((file) => sourcesAroundKey(sources, file));
  return [
    ...sourcesAround(sources, archive).map(insideSentence),
    ...[...new Set(aroundKeys)].map(keyInsideSentence),
  ];
}
