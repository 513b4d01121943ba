// A Zarr array is a folder: a file of metadata, and a file for each chunk that is named for its place.
import { posix } from 'node:path';
import type { Chunk, ChunkedArray } from '../../layout/array.js';
import { gridOf, indexOf, paired, placeOf, placesIn, product } from '../../layout/box.js';
import type { Probe } from '../../layout/byte-source.js';
import { blockBoxOf, chunkRegions } from '../../layout/chunk-regions.js';
import {
  kindOfArray,
  plainArray,
  summariseArray,
  viewArray,
  whyNotUnwrapped,
} from '../arrays/arrays.js';
import { interpret, isChunked, type Interpreted } from '../arrays/interpret.js';
import {
  MAX_TEXT_HEADER_BYTES,
  Unreadable,
  readBuffer,
  unlessUnreadable,
  type NamedArray,
  type Reading,
  type Recogniser,
} from '../reading.js';
import { parseVersion2, parseVersion3, type ZarrArray } from './metadata.js';
import { ZarrStore } from './store.js';

const METADATA = new Map([
  ['.zarray', parseVersion2],
  ['zarr.json', parseVersion3],
]);
const CHUNK_NAME = /^(c\.)?\d+(\.\d+)*$/;
const KEY_FOLDER = /^(c|\d+)$/;
const MAX_DEPTH = 33;
/** A viewer compares the files of an array with their originals, up to this many. */
const MAX_COMPARED_FILES = 20_000;
const MAX_COUNTED_FILES = 2 ** 20;

interface Found {
  /** How many folders above the file the metadata lies. */
  depth: number;
  metadataName: string;
  parse(): ZarrArray;
  /** Kept, as it may take the decoding of a chunk. */
  interpreted?: Interpreted;
}

/** By the list of names in the folder of a chunk. */
const arraysByFolder = new WeakMap<readonly string[], Found | undefined>();

const above = (depth: number): string => '../'.repeat(depth);
const foldersOf = ({ folder }: Probe): string[] => folder.split(/[\\/]/);

/** Python writes numbers that JSON does not have. */
function jsonOf(file: Probe): unknown {
  // Unlike `toString`, this drops a byte order mark.
  const text = new TextDecoder().decode(readBuffer(file, 0, MAX_TEXT_HEADER_BYTES));
  return JSON.parse(text.replace(/(?<=[:,[]\s{0,99})(NaN|-?Infinity)\b/g, 'null'));
}

function refuseJson(): never {
  throw new Unreadable("Its array's metadata is not valid JSON.");
}

function metadataAt(probe: Probe, depth: number): Found | undefined {
  for (const [metadataName, parse] of METADATA) {
    const file = unlessUnreadable(() => probe.nearby(above(depth) + metadataName));
    const json = file && unlessUnreadable(() => jsonOf(file));
    if (file && json === undefined) return { depth, metadataName, parse: refuseJson };
    if (json instanceof Object && 'shape' in json)
      return { depth, metadataName, parse: () => parse(json) };
  }
  return undefined;
}

function findArray(probe: Probe): Found | undefined {
  const names = probe.siblings();
  if (arraysByFolder.has(names)) return arraysByFolder.get(names);
  const folders = foldersOf(probe);
  let found = metadataAt(probe, 0);
  for (
    let depth = 1;
    !found && depth <= MAX_DEPTH && KEY_FOLDER.test(folders.at(-depth) ?? '');
    depth++
  )
    found = metadataAt(probe, depth);
  arraysByFolder.set(names, found);
  return found;
}

function storeOf(probe: Probe, { depth, parse }: Found): ZarrStore {
  const array = parse();
  const separator = array.separator ?? (depth > 0 ? '/' : '.');
  return new ZarrStore(
    array,
    (path) => unlessUnreadable(() => probe.nearby(above(depth) + path)),
    separator,
  );
}

function namedArray(probe: Probe, found: Found, store: ZarrStore, ownPath: string): NamedArray {
  const { stored, fileGrid } = store;
  const sidecars = (): string[] => {
    const origin = fileGrid.map(() => 0);
    const places = product(fileGrid) <= MAX_COMPARED_FILES ? placesIn(origin, fileGrid) : [];
    return [found.metadataName, ...Array.from(places, (place) => store.pathOf(place))]
      .filter((path) => path !== ownPath)
      .map((path) => above(found.depth) + path)
      .filter((path) => probe.nearby(path));
  };
  // Listing the files would take too long, so each counts as much as this one.
  const storedBytes = probe.size * Math.min(product(fileGrid), MAX_COUNTED_FILES);
  return {
    name: '',
    bytes: product(stored.sizes) * stored.elementBytes,
    view: () => ({
      ...viewArray(stored, probe, store.finder(), storedBytes),
      sidecars: sidecars(),
    }),
  };
}

/** Orders the files so that those of one block's box come together. */
function positionOf(array: ChunkedArray, { index }: Chunk): number {
  const [grid, box] = [gridOf(array.sizes, array.chunking.sizes), blockBoxOf(array)];
  const place = placeOf(index, grid);
  const ofBox = paired(place, box, (at, count) => Math.floor(at / count));
  const inBox = paired(place, box, (at, count) => at % count);
  return indexOf(ofBox, gridOf(grid, box)) * product(box) + indexOf(inBox, box);
}

function readChunkFile(probe: Probe, found: Found): Reading {
  const store = storeOf(probe, found);
  const { stored, fileGrid } = store;
  const folders = foldersOf(probe);
  const path = posix.join(...folders.splice(folders.length - found.depth), probe.name);
  const place = path.match(/\d+/g)?.map(Number) ?? [];
  const isInside =
    place.length === fileGrid.length &&
    paired(fileGrid, place, (count, at) => count - at).every((left) => left > 0);
  if (!isInside || store.pathOf(place) !== path) throw new Unreadable('It lies outside its array.');

  const interpreted = (found.interpreted ??= interpret(stored, probe, store.finder()));
  const reason = whyNotUnwrapped(stored, interpreted);
  if (reason || !isChunked(interpreted)) throw new Unreadable(reason);
  const array = { ...plainArray(interpreted), id: folders.join('/') };
  const chunks = [...store.chunksIn(probe, place)];
  return {
    kind: kindOfArray(interpreted),
    summary: summariseArray(stored, interpreted),
    regions: chunkRegions([{ array, chunks }], probe.size),
    series: chunks[0] && { key: array.id, position: positionOf(array, chunks[0]), isArray: true },
    arrays: () => [namedArray(probe, found, store, path)],
  };
}

export const recogniseZarr: Recogniser = (_head, probe) => {
  if (METADATA.has(probe.name)) {
    const own = metadataAt(probe, 0);
    const arrays = (found: Found) => () => [
      namedArray(probe, found, storeOf(probe, found), probe.name),
    ];
    return own && { kind: 'other', format: 'Zarr header', read: () => ({ arrays: arrays(own) }) };
  }
  const found = CHUNK_NAME.test(probe.name) ? findArray(probe) : undefined;
  return found && { kind: 'other', format: 'Zarr', read: () => readChunkFile(probe, found) };
};
