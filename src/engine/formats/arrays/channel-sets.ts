// Some writers keep each channel of a recording as an array of its own. Channels predict each other.
import { posix } from 'node:path';
import { groupsOf } from '../../base/collections.js';
import type { Chunk } from '../../layout/array.js';
import type { ArrayChunks } from '../../layout/chunk-regions.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { MAX_CHANNELS } from '../recording.js';
import type { Interpreted } from './interpret.js';
import type { StoredArray } from './stored-array.js';

/** So many must share a block for anything to be gained. */
const LEAST_CHANNELS = 4;

export interface FoundArray {
  stored: StoredArray;
  array: Interpreted;
}

function chunksOf({ stored: { storage }, array }: FoundArray): Iterable<Chunk> {
  const length = (array.sizes[0] ?? 0) * array.elementBytes;
  if ('offset' in storage) return [{ offset: storage.offset, length, index: 0 }];
  return 'chunks' in storage ? storage.chunks() : [];
}

function isChannel({ stored, array: { sizes, role, elementBytes } }: FoundArray): boolean {
  const fits = (sizes[0] ?? 0) * elementBytes * LEAST_CHANNELS <= BLOCK_BYTES;
  return sizes.length === 1 && role === 'time-first' && fits && !('reason' in stored.storage);
}

function joined(channels: FoundArray[]): ArrayChunks {
  const { sizes, sample, elementBytes, chunking } = (channels[0] as FoundArray).array;
  const [length = 0, step = length] = [sizes[0], chunking?.sizes[0]];
  const count = Math.ceil(length / step);
  const startOf = (one: FoundArray): number => {
    const [first] = chunksOf(one);
    return first?.offset ?? 0;
  };
  const rows = channels.map((one) => ({ one, start: startOf(one) }));
  function* chunks(): Generator<Chunk> {
    for (const [row, { one }] of rows.sort((a, b) => a.start - b.start).entries())
      for (const chunk of chunksOf(one))
        if (chunk.index < count) yield { ...chunk, index: row * count + chunk.index };
  }
  return {
    array: {
      ...{ sizes: [channels.length, length], sample, elementBytes, role: 'time-last' },
      chunking: { sizes: [1, step], filters: chunking?.filters ?? [] },
    },
    chunks: chunks(),
  };
}

/** Like arrays of one axis that lie side by side, each set as one array; and all the others. */
export function channelSets(all: FoundArray[]): { sets: ArrayChunks[]; others: FoundArray[] } {
  const groups = groupsOf(all, (one) => {
    const { sizes, sample, elementBytes, chunking } = one.array;
    const outline = [posix.dirname(one.stored.name), sizes, sample, elementBytes, chunking];
    return isChannel(one) ? JSON.stringify(outline) : one;
  });
  const isSet = ({ length }: FoundArray[]): boolean =>
    length >= LEAST_CHANNELS && length <= MAX_CHANNELS;
  return {
    sets: groups.filter(isSet).map(joined),
    others: groups.filter((group) => !isSet(group)).flat(),
  };
}
