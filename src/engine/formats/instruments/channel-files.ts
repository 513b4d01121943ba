// Where each channel is a file, those that fit a block together are coded as one recording.
import { groupsOf } from '../../base/collections.js';
import type { ChunkedArray } from '../../layout/array.js';
import { evenShare } from '../../layout/blocks.js';
import type { Probe } from '../../layout/byte-source.js';
import { chunkRegions } from '../../layout/chunk-regions.js';
import { BLOCK_BYTES, unitBytes, type Region } from '../../layout/shape.js';
import { unlessUnreadable, type Reading } from '../reading.js';
import { MAX_CHANNELS } from '../recording.js';
import { codedAs } from './coded-as.js';

const WIDEST_NUMBER = 12;

/** A file's place among those of its kind and size. */
interface Place {
  index: number;
  count: number;
}

/** By a folder's list of names, then by kind of file, then by name. */
const placesByFolder = new WeakMap<readonly string[], Map<RegExp, Map<string, Place>>>();

/** Neighbouring electrodes are most alike, and CH2 comes before CH10. */
function inNaturalOrder(names: string[]): string[] {
  const keyOf = (name: string): string =>
    name.replace(/\d+/g, (number) => number.padStart(WIDEST_NUMBER, '0')) + name;
  return names
    .map((name) => ({ name, key: keyOf(name) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ name }) => name);
}

function listPlaces(probe: Probe, kind: RegExp): Map<string, Place> {
  const names = probe.siblings().filter((name) => kind.test(name));
  if (names.length > MAX_CHANNELS) return new Map();
  const sizeOf = (name: string): unknown => unlessUnreadable(() => probe.sibling(name))?.size;
  return new Map(
    groupsOf(inNaturalOrder(names), sizeOf).flatMap((alike) =>
      alike.map((name, index) => [name, { index, count: alike.length }] as const),
    ),
  );
}

function placeOf(probe: Probe, kind: RegExp): Place | undefined {
  const names = probe.siblings();
  const byKind = placesByFolder.get(names) ?? new Map<RegExp, Map<string, Place>>();
  const places = byKind.get(kind) ?? listPlaces(probe, kind);
  placesByFolder.set(names, byKind.set(kind, places));
  return places.get(probe.name);
}

/** Where a channel's samples lie in a region of records. Without stamps, they are one piece. */
function piecesOf(
  { offset, length, shape }: Region,
  { headBytes, sampleBytes }: SamplesInRecord,
): { offset: number; length: number; index: number }[] {
  const recordBytes = unitBytes(shape);
  if (sampleBytes === recordBytes) return [{ offset, length, index: 0 }];
  return Array.from({ length: length / recordBytes }, (_, index) => ({
    offset: offset + index * recordBytes + headBytes,
    length: sampleBytes,
    index,
  }));
}

interface SamplesInRecord {
  headBytes: number;
  sampleBytes: number;
}

/** `kind` matches the names of the other channels' files. It keys a cache, so it must be a constant. */
export function withOtherChannels(
  probe: Probe,
  reading: Reading,
  kind: RegExp,
  samples: SamplesInRecord,
): Reading {
  const [region] = reading.regions ?? [];
  const fitting = Math.floor(BLOCK_BYTES / probe.size);
  const place = fitting > 1 ? placeOf(probe, kind) : undefined;
  if (!place || region?.shape.kind !== 'recording') return reading;
  const row = place.index % evenShare(place.count, fitting);
  const first = place.index - row;
  const rows = Math.min(evenShare(place.count, fitting), place.count - first);
  if (rows < 2) return reading;

  const { sample } = region.shape;
  const pieces = piecesOf(region, samples);
  const pieceSamples = ((pieces[0]?.length ?? 0) * 8) / sample.bits;
  const key = [probe.folder, kind.source, probe.size].join('\0');
  const array: ChunkedArray = {
    ...{ sample, elementBytes: sample.bits / 8, role: 'time-last', id: `${key}\0${first}` },
    sizes: [rows, pieces.length * pieceSamples],
    chunking: { sizes: [1, pieceSamples], filters: [] },
  };
  const chunks = pieces.map((piece) => ({ ...piece, index: row * pieces.length + piece.index }));
  return {
    ...codedAs(chunkRegions([{ array, chunks }], probe.size), reading),
    series: { key, position: place.index, isArray: true },
  };
}
