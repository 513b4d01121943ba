import { check, present, type Cursor } from './cursor.js';

const [COMPACT, CONTIGUOUS, CHUNKED] = [0, 1, 2];
/** Version 5 only widens the lengths in a chunk index, which states the size of its entries. */
const NEWEST_VERSION = 5;
const [EDGES_UNFILTERED, SINGLE_FILTERED] = [0x01, 0x02];

/** By their number in a layout message, each with the size of the settings that its header repeats. */
const INDEXES = [
  ['B-tree 1', 0],
  ['single chunk', 0],
  ['implicit', 0],
  ['fixed array', 1],
  ['extensible array', 5],
  ['B-tree 2', 6],
] as const;

export interface ChunkedLayout {
  kind: 'chunked';
  index: (typeof INDEXES)[number][0];
  /** Of the index, or of the first chunk where there is none to read. */
  address: number;
  sizes: number[];
  /** Chunks that reach past the dataset's edge are stored without the filters. */
  edgesUnfiltered?: boolean;
  /** Of a single chunk that has filters. */
  single?: { length: number; skipped: number };
}

export type Layout =
  | { kind: 'compact'; bytes: Buffer }
  | { kind: 'contiguous'; address: number }
  | ChunkedLayout
  /** A virtual dataset, whose elements are those of others. */
  | { kind: 'elsewhere' };

export function layoutIn(message: Cursor): Layout {
  const version = message.uint(1);
  check(version >= 1 && version <= NEWEST_VERSION);
  if (version < 3) return oldLayoutIn(message);
  const kind = message.uint(1);
  if (kind === COMPACT) return { kind: 'compact', bytes: message.take(message.uint(2)) };
  if (kind === CONTIGUOUS) return { kind: 'contiguous', address: message.address() };
  if (kind !== CHUNKED) return { kind: 'elsewhere' };
  if (version === 3) return underOldTree(message, message.uint(1));

  const flags = message.uint(1);
  const sizes = chunkSizes(message, message.uint(1), message.uint(1));
  const [index, settingsBytes] = present(INDEXES[message.uint(1)]);
  const single =
    index === 'single chunk' && flags & SINGLE_FILTERED
      ? { length: message.length(), skipped: message.uint(4) }
      : undefined;
  const address = message.skip(settingsBytes).address();
  const edgesUnfiltered = (flags & EDGES_UNFILTERED) > 0;
  return { kind: 'chunked', index, address, sizes, edgesUnfiltered, single };
}

function oldLayoutIn(message: Cursor): Layout {
  const [axes, kind] = [message.uint(1), message.uint(1)];
  message.skip(5);
  if (kind === CONTIGUOUS) return { kind: 'contiguous', address: message.address() };
  if (kind === CHUNKED) return underOldTree(message, axes);
  check(kind === COMPACT);
  return { kind: 'compact', bytes: message.take(message.skip(4 * axes).uint(4)) };
}

function underOldTree(message: Cursor, axes: number): ChunkedLayout {
  const address = message.address();
  return { kind: 'chunked', index: 'B-tree 1', address, sizes: chunkSizes(message, axes, 4) };
}

/** The last axis that a layout states is that of an element's bytes. */
function chunkSizes(message: Cursor, axes: number, fieldBytes: number): number[] {
  return message.uints(axes, fieldBytes).slice(0, -1);
}
