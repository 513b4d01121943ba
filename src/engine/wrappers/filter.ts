export { MAX_CHUNK_BYTES } from '../layout/array.js';

export interface Unwrapped {
  content: Uint8Array;
  /** What `rebuild` needs besides the content. It is compressed with those of its neighbours. */
  recipe: Uint8Array;
}

/**
 * One step by which a container turns a chunk's samples into the bytes that it stores. Each has a folder
 * or a file here, and a line in `filters.ts`.
 *
 * All arguments are untrusted. A method throws if it cannot go on, or would yield more than `mostBytes`,
 * with a clause such as "it ends too soon". It changes no argument. Its result may be a view of an
 * argument, but never of memory that a later call reuses.
 */
export interface Filter {
  /** Frames name it, so a released filter never changes. */
  readonly name: string;
  /** What users call it, if it is a compression. */
  readonly title?: string;
  /** The content alone, for a viewer. */
  decode(stored: Uint8Array, settings: readonly number[], mostBytes: number): Uint8Array;
  /** `earlier` is the recipe of another chunk, which is likely to come from the same writer. */
  unwrap(
    stored: Uint8Array,
    settings: readonly number[],
    mostBytes: number,
    earlier?: Uint8Array,
  ): Unwrapped;
  /** The very bytes that were unwrapped. */
  rebuild(
    content: Uint8Array,
    settings: readonly number[],
    recipe: Uint8Array,
    mostBytes: number,
  ): Uint8Array;
}

export const NO_RECIPE = new Uint8Array();

/** Room for a chunk's content, which the caller must fill to the last byte. */
export function roomFor(bytes: number, mostBytes: number): Buffer {
  if (bytes > mostBytes) throw new Error('it holds more than it should');
  return Buffer.allocUnsafeSlow(bytes);
}

/** A filter that leaves its writer no choice, and so needs no recipe. */
export function plainFilter(
  name: string,
  undo: (stored: Uint8Array, settings: readonly number[]) => Uint8Array,
  apply: (content: Uint8Array, settings: readonly number[]) => Uint8Array,
): Filter {
  return {
    name,
    decode: undo,
    unwrap: (stored, settings) => ({ content: undo(stored, settings), recipe: NO_RECIPE }),
    rebuild: apply,
  };
}
