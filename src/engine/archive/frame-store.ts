import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { sum } from '../base/collections.js';
import { damage } from '../base/errors.js';
import { decodeNode, transformOf } from '../codecs/decode.js';
import { codecOf } from '../codecs/registry.js';
import { parseDataFrame, type DataFrame } from '../frames/data-frame.js';
import { LIMITS } from '../frames/limits.js';
import type { DecodeContext } from '../frames/node.js';
import { unknownName } from '../frames/schema.js';
import { joinedSource, rangeOf, sourceOf, type ByteSource } from '../layout/byte-source.js';
import { BLOCK_BYTES } from '../layout/shape.js';
import type { Extent } from './catalog/extent.js';
import { FileFrames, type FileFramesHandle, type FrameSource } from './frame-source.js';
import { PartFiles, type PartFilesHandle } from './set/part-files.js';
import { firstFrameOf, partOfFrame } from './set/records.js';

const PAST_THE_END = 'a file reaches past the end of its frame';
const OPEN_FRAMES = 8;
const CACHE_BYTES = 128 * 1024 * 1024;
/** Enough for a usual frame's stored bytes and its inner steps. More sets off a full collection in a short job. */
const SCRATCH_BYTES = 2 * BLOCK_BYTES;
const SCRATCH_ALIGNMENT = 64;

/** Plain data from which another thread reads the same frames. */
export interface FramesHandle {
  /** Tells one opening of an archive from the next, which may get the same descriptor. */
  id: string;
  source: FileFramesHandle | PartFilesHandle;
  cacheBytes: number;
}

/** A thread decodes one frame at a time, and fresh memory for each would cost a fifth of that. */
let scratch: Buffer | undefined;
const scratchMemory = (): Buffer => (scratch ??= Buffer.allocUnsafeSlow(SCRATCH_BYTES));

/** Reads and decodes data frames by number. */
export class FrameStore {
  private static ofThisThread?: FrameStore;
  /** The least recently used come first. */
  private readonly cache = new Map<number, Uint8Array>();
  private cachedBytes = 0;
  /** The frames whose last step makes only what is read. */
  private readonly opened = new LRUCache<number, ByteSource>({
    max: OPEN_FRAMES,
    maxSize: 2 * LIMITS.treeBytes,
  });

  constructor(
    private readonly stored: FrameSource<FramesHandle['source']>,
    private readonly cacheBytes = CACHE_BYTES,
    private readonly id: string = randomUUID(),
  ) {}

  /** Tasks with the same handle share a cache. */
  static of({ id, source, cacheBytes }: FramesHandle): FrameStore {
    if (this.ofThisThread?.id !== id) {
      this.ofThisThread?.stored.close();
      const stored = 'folder' in source ? PartFiles.ofHandle(source) : FileFrames.ofHandle(source);
      this.ofThisThread = new FrameStore(stored, cacheBytes, id);
    }
    return this.ofThisThread;
  }

  forWorker(cacheBytes: number): FramesHandle {
    const source = this.stored.forWorker();
    return { id: this.id, source, cacheBytes: Math.min(cacheBytes, CACHE_BYTES) };
  }

  /** Closes the parts that this thread has opened. */
  close(): void {
    this.stored.close();
    if (FrameStore.ofThisThread?.id === this.id) FrameStore.ofThisThread.stored.close();
  }

  /** The whole frame, decrypted where it needs that. */
  bytes(number: number, buffer?: Buffer): Uint8Array {
    return this.stored.bytes(number, buffer);
  }

  offsetOf(number: number): number {
    return this.stored.offsetOf(number);
  }

  parse(number: number, bytes = this.bytes(number)): DataFrame {
    const frame = parseDataFrame(bytes);
    if (!codecOf(frame.mode)) throw unknownName(frame.mode);
    // In a set, a frame knows the others by their numbers within its part.
    const first = firstFrameOf(partOfFrame(number));
    const needs = frame.needs.map((needed) => first + needed);
    if (needs.some((needed) => needed >= number)) {
      throw damage(`frame ${number} needs one that comes after it`);
    }
    return { ...frame, needs };
  }

  /** Its bodies last until this thread decodes a frame, or calls this again. */
  parseBriefly(number: number): DataFrame {
    return this.parse(number, this.bytes(number, scratchMemory()));
  }

  /** Decodes into `buffer` if it fits, and keeps no copy. */
  decodeInto(number: number, buffer?: Uint8Array): Uint8Array {
    const memory = scratchMemory();
    const bytes = this.bytes(number, memory);
    let used = bytes.length;
    const take = (length: number): Uint8Array => {
      const at = Math.ceil(used / SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT;
      if (at + length > memory.length) return Buffer.allocUnsafeSlow(length);
      return memory.subarray(at, (used = at + length));
    };
    const frame = this.parse(number, bytes);
    const { size } = frame.root;
    const output = buffer && buffer.length >= size ? buffer.subarray(0, size) : undefined;
    try {
      return decodeNode(frame.root, { ...this.contextOf(frame, 0), scratch: take }, output);
    } finally {
      // The next frame is likely to need the same ones, and they were in memory together anyway.
      this.trimCache(frame.needs.length);
    }
  }

  /** The decoded bytes, which the caller must not change. */
  decode(number: number): Uint8Array {
    return this.cached(number, () => this.decodeInto(number));
  }

  /** The same bytes, for reading ranges. Of a frame of chunks, only the chunks that are read are rebuilt. */
  source(number: number): ByteSource {
    const known = this.cache.has(number) ? sourceOf(this.decode(number)) : this.opened.get(number);
    if (known) return known;
    const frame = this.parse(number);
    const [{ root }, context] = [frame, this.contextOf(frame, 0)];
    const { open } = transformOf(root);
    try {
      if (!open) return sourceOf(this.cached(number, () => decodeNode(root, context)));
      const inputs = root.inputs.map((input) => decodeNode(input, context));
      const source = open(root.body, inputs, root.size);
      this.opened.set(number, source, {
        size: 1 + root.size + sum(inputs, ({ length }) => length),
      });
      return source;
    } finally {
      this.trimCache(frame.needs.length + 1);
    }
  }

  private contextOf({ needs }: DataFrame, depth: number): DecodeContext {
    if (depth > LIMITS.needDepth) throw damage('frames need each other too deeply');
    return {
      needCount: needs.length,
      need: (index) => {
        const needed = needs[index];
        if (needed === undefined) throw damage('a frame uses one that it does not name');
        return this.cached(needed, () => {
          const frame = this.parse(needed);
          return decodeNode(frame.root, this.contextOf(frame, depth + 1));
        });
      },
    };
  }

  private cached(number: number, decode: () => Uint8Array): Uint8Array {
    const known = this.cache.get(number);
    const bytes = known ?? decode();
    if (!known) this.cachedBytes += bytes.length;
    this.cache.delete(number);
    this.cache.set(number, bytes);
    return bytes;
  }

  private trimCache(keptFrames: number): void {
    for (const [number, bytes] of this.cache) {
      if (this.cachedBytes <= this.cacheBytes || this.cache.size <= keptFrames) return;
      this.cache.delete(number);
      this.cachedBytes -= bytes.length;
    }
  }
}

export function extentOf(decoded: Uint8Array, offset: number, length: number): Uint8Array {
  if (offset + length > decoded.length) throw damage(PAST_THE_END);
  return decoded.subarray(offset, offset + length);
}

/** Random access to the bytes of some extents. Only the frames that a read touches are opened. */
export function sourceOfExtents(
  extents: Extent[],
  open: (frame: number) => ByteSource,
): ByteSource {
  return joinedSource(
    extents.map(([, , length]) => length),
    (index) => {
      const [frame, offset, length] = extents[index] as Extent;
      const decoded = open(frame);
      if (offset + length > decoded.size) throw damage(PAST_THE_END);
      return rangeOf(decoded, offset, length);
    },
  );
}
