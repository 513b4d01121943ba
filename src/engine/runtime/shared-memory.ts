import { FreeSpace } from './free-space.js';

/** The most that one buffer can hold. The system backs only the pages that are used. */
const ARENA_BYTES = 64 * 1024 * 1024;

/** The arenas of jobs that have ended. The next job takes those that have not been collected yet. */
const leftOver: WeakRef<SharedArrayBuffer>[] = [];

function newArena(): SharedArrayBuffer {
  let arena: SharedArrayBuffer | undefined;
  while (!arena && leftOver.length > 0) arena = leftOver.pop()?.deref();
  return arena ?? new SharedArrayBuffer(ARENA_BYTES);
}

/**
 * Lends out memory that every thread can see. It is reused by hand, since the garbage collector frees
 * shared memory only once every thread has let go of it, and fresh pages are slow.
 */
export class SharedMemory {
  private readonly free = new Map<ArrayBufferLike, FreeSpace>();

  /** A buffer of unspecified content, at the lowest place that is free. */
  take(length: number): Uint8Array {
    if (length > ARENA_BYTES) throw new RangeError(`no buffer holds ${length} bytes`);
    for (const [arena, free] of this.free) {
      const offset = free.take(length);
      if (offset !== undefined) return new Uint8Array(arena, offset, length);
    }
    this.free.set(newArena(), new FreeSpace(ARENA_BYTES));
    return this.take(length);
  }

  /** Takes back all but the first `length` bytes of a buffer, and returns those. */
  shrink(buffer: Uint8Array, length: number): Uint8Array {
    this.free.get(buffer.buffer)?.shrink(buffer.byteOffset, buffer.length, length);
    return buffer.subarray(0, length);
  }

  release(buffer: Uint8Array): void {
    this.shrink(buffer, 0);
  }

  /** No thread may use any buffer after this. */
  close(): void {
    for (const arena of this.free.keys()) leftOver.push(new WeakRef(arena as SharedArrayBuffer));
    this.free.clear();
  }
}
