import { existsSync, lstatSync, statSync } from 'node:fs';
import { access, constants, statfs } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { DestinationState } from '../contract/plan.js';
import type { EngineRequests } from '../contract/requests.js';
import { MAGIC, startsLikeArchive } from '../engine/archive/header.js';
import { looksLikeSet, setFolderOf } from '../engine/archive/set/places.js';
import { INDEX_NAME } from '../engine/archive/set/records.js';
import { notYetNamed } from '../engine/archive/writing/unnamed.js';
import { causeOf } from '../engine/base/errors.js';
import { sourcesAround } from '../engine/pipeline/scan/archive-place.js';
import { diskProbe, namesInFolder } from '../engine/store/disk.js';
import type { Call } from './call.js';
import { placeOf, sortSources } from './nested-sources.js';
import { savedWorkAt, sharedJobProblem, unnamedArchiveProblem } from './unfinished.js';

const IF_THERE = { throwIfNoEntry: false } as const;

function isWritable(path: string): Promise<boolean> {
  return access(path, constants.W_OK).then(
    () => true,
    () => false,
  );
}

function isArchive(path: string): boolean {
  return startsLikeArchive(diskProbe(path).read(0, MAGIC.length));
}

function isEmptyFolder(path: string): boolean {
  return !!lstatSync(path, IF_THERE)?.isDirectory() && namesInFolder(path).length === 0;
}

const hasIndex = (folder: string): boolean => existsSync(join(folder, INDEX_NAME));

function sourceWithin(set: string, sources: string[]): string | undefined {
  return sources.find((source) => sourcesAround([set], source).length > 0);
}

function obstacleToSet(path: string, sources: string[]): string | null {
  const [name, partial] = [basename(path), `${path}.partial`];
  const isOtherThanSet = (one: string): boolean => {
    const stats = lstatSync(one, IF_THERE);
    return !!stats && !(stats.isDirectory() && (isEmptyFolder(one) || looksLikeSet(one)));
  };
  if (isOtherThanSet(path))
    return `${name} exists and is no set, so it is not replaced. Choose another name.`;
  if (sourceWithin(path, sources)) return `${name} is or holds a source. Choose another name.`;
  if (isOtherThanSet(partial))
    return `${name}.partial is in the way, and is no unfinished set. Move it, or choose another name.`;
  return hasIndex(partial) ? notYetNamed('a set', path, name) : null;
}

/** Why `pack` would not replace what is there, even if told to. */
function obstacleAt(path: string, sources: string[]): string | null {
  const name = basename(path);
  const stats = statSync(path, IF_THERE);
  if (stats && !stats.isFile()) return `${name} is not a file. Choose another name.`;
  if (stats && sources.map(placeOf).includes(placeOf(path)))
    return `${name} is one of the sources. Choose another name.`;
  // A damaged archive is known by its name, unless it lies among the data.
  const isKnownByName = /\.cfa$/i.test(path) && sourcesAround(sources, path).length === 0;
  if (stats && !isKnownByName && !isArchive(path))
    return `${name} exists and is no archive, so it is not replaced. Choose another name.`;
  const partial = lstatSync(`${path}.partial`, IF_THERE);
  if (partial && !(partial.isFile() && isArchive(`${path}.partial`)))
    return `${name}.partial is in the way, and is no unfinished archive. Move it, or choose another name.`;
  return unnamedArchiveProblem(path, {});
}

async function problemOfPacking(
  path: string,
  sources: string[],
  asSet?: boolean,
): Promise<string | null> {
  const folder = dirname(path);
  if (!statSync(folder, IF_THERE)?.isDirectory()) return `There is no folder ${folder}.`;
  if (!(await isWritable(folder))) return `The folder ${folder} is read-only for you.`;
  if (hasIndex(folder)) return `${basename(folder)} is a set, and must hold only its own parts.`;
  return sharedJobProblem(path) ?? (asSet ? obstacleToSet : obstacleAt)(path, sources);
}

async function problemOfAdding(path: string, sources: string[]): Promise<string | null> {
  const name = basename(path);
  if (!existsSync(path)) return `${name} is no longer there.`;
  if (sources.map(placeOf).includes(placeOf(path))) return `${name} cannot be added to itself.`;
  const isSet = setFolderOf(path) !== undefined;
  if (isSet && sourceWithin(path, sources)) return `${name} cannot take what lies in itself.`;
  for (const written of isSet ? [path, join(path, INDEX_NAME)] : [path])
    if (!(await isWritable(written))) return `${basename(written)} is read-only for you.`;
  return sharedJobProblem(path);
}

/** What can be told of an archive's place before anything is written there. */
export async function destinationState(
  { path, adding, asSet, ...request }: EngineRequests['destination'],
  call: Call,
): Promise<DestinationState> {
  const { sources } = sortSources(request.sources);
  const disk = await statfs(adding ? path : dirname(path)).catch(() => null);
  const problem = await (adding ? problemOfAdding : problemOfPacking)(path, sources, asSet).catch(
    (error: unknown) => `Cannot use ${path}: ${causeOf(error)}.`,
  );
  return {
    exists: existsSync(path) && (problem !== null || !isEmptyFolder(path)),
    saved: problem ? null : await savedWorkAt(path, sources, adding, call),
    freeBytes: disk && disk.bavail * disk.bsize,
    problem,
    insideSources: problem ? [] : sourcesAround(sources, path),
  };
}
