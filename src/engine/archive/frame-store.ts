import { LRUCache } from 'lru-cache';
import { damage } from '../base/errors.js';
import { decodeNode } from '../codecs/decode.js';
import { parseDataFrame, type DataFrame } from '../frames/data-frame.js';
import { FrameKind } from '../frames/frame.js';
import { LIMITS } from '../frames/limits.js';
import type { DecodeContext } from '../frames/node.js';
import type { ArchiveFile } from './archive-file.js';

const CACHE_BYTES = 128 * 1024 * 1024;

/** Reads and decodes data frames by number. Worker threads make their own from the same fields. */
export class FrameStore {
  private readonly cache = new LRUCache<number, Uint8Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (bytes) => bytes.length + 1,
  });

  constructor(
    readonly file: ArchiveFile,
    /** Each frame's place in the file, in shared memory; zero where it is not known. */
    readonly offsets: Float64Array,
  ) {}

  bytes(number: number): Uint8Array {
    const offset = this.offsets[number];
    if (!offset) throw damage(`frame ${number} is not in the catalog`);
    return this.file.frame(offset, FrameKind.data);
  }

  parse(number: number): DataFrame {
    const frame = parseDataFrame(this.bytes(number));
    if (frame.needs.some((needed) => needed >= number)) {
      throw damage(`frame ${number} needs one that comes after it`);
    }
    return frame;
  }

  /** Decodes into `room` if it fits, and keeps no copy. */
  decodeInto(number: number, room?: Uint8Array, depth = 0): Uint8Array {
    if (depth > LIMITS.needDepth) throw damage('frames need each other too deeply');
    const { needs, root } = this.parse(number);
    const context: DecodeContext = {
      needCount: needs.length,
      need: (index) => {
        const needed = needs[index];
        if (needed === undefined) throw damage(`frame ${number} uses one that it does not name`);
        return this.decode(needed, depth + 1);
      },
    };
    const fits = room && room.length >= root.size;
    return decodeNode(root, context, fits ? room.subarray(0, root.size) : undefined);
  }

  /** The decoded bytes, which the caller must not change. */
  decode(number: number, depth = 0): Uint8Array {
    const bytes = this.cache.get(number) ?? this.decodeInto(number, undefined, depth);
    this.cache.set(number, bytes);
    return bytes;
  }
}

export function extentOf(decoded: Uint8Array, offset: number, length: number): Uint8Array {
  if (offset + length > decoded.length) throw damage('a file reaches past the end of its frame');
  return decoded.subarray(offset, offset + length);
}
