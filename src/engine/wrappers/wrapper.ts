import type { ByteSource } from '../layout/byte-source.js';

/** `exact` keeps the content and a recipe, `content` the content alone, and `store` the file unopened. */
export type Keeping = 'exact' | 'content' | 'store';
export const KEEPINGS: readonly Keeping[] = ['exact', 'content', 'store'];

/** The most content that one segment holds. */
export const MAX_SEGMENT_BYTES = 16 * 1024 * 1024;

/** Why a file that starts as a wrapper's files do cannot be read as one. */
export class BrokenWrapping extends Error {}

/** All that it takes to go on reading a wrapped file from some point. A wrapper adds plain data. */
export interface Checkpoint {
  fileOffset: number;
  contentOffset: number;
  /** What is left of the file follows its wrapped data. */
  inTail: boolean;
  /** Of the file so far, where its reader keeps one. */
  checksum?: number;
}

export const FILE_START: Checkpoint = { fileOffset: 0, contentOffset: 0, inTail: false };

/** Some content, after the earlier content that its compressed form may refer to. */
export interface ContentWindow {
  window: Uint8Array;
  historyBytes: number;
}

export function newContent({ window, historyBytes }: ContentWindow): Uint8Array {
  return window.subarray(historyBytes);
}

/** A part of a wrapped file that can be described and rebuilt by itself. */
export interface Segment extends ContentWindow {
  /** The bytes of the file from its checkpoint to the next. */
  source: Uint8Array;
  /** Those of them that follow the wrapped data. */
  tail: Uint8Array;
  next: Checkpoint;
}

/** What it takes to rebuild one segment from its content. */
export interface SegmentRecipe {
  historyBytes: number;
  contentBytes: number;
  rebuiltBytes: number;
  /** In the wrapper's own form. */
  instructions: Uint8Array;
}

export interface RecipeWriter {
  /** A segment's instructions. It throws if there can be none. */
  describe(segment: Segment): Uint8Array;
}

/**
 * A compressed stream of any length, which is a whole file or a range of one. The engine codes its content,
 * and keeps a recipe that gives the very same bytes again. Each has a line in `registry.ts`.
 */
export interface Wrapper {
  /** Also names its files' format, its option and its section of a catalog entry. */
  readonly name: string;
  /** What its files start with. */
  readonly magic: Uint8Array;
  /** The most history that a segment needs. */
  readonly historyBytes: number;
  /** The usual endings of its files' names, in lower case. */
  readonly suffixes: readonly string[];
  /** The endings of index files that are of no use once the file has been unwrapped. */
  readonly indexSuffixes: readonly string[];
  /** The name of the content as a file of its own. A name without the usual ending stays. */
  contentName(path: string): string;

  /**
   * Reads on from a checkpoint, in segments of about `targetBytes`. Each is unwrapped into `buffer`,
   * over the one before. It throws `BrokenWrapping`.
   */
  read(
    file: ByteSource,
    from: Checkpoint,
    targetBytes: number,
    buffer: Uint8Array,
  ): Iterable<Segment>;
  /** For the segments of one file, in order. */
  recipeWriter(file: ByteSource): RecipeWriter;
  /** The recipe is untrusted. */
  rebuild(recipe: SegmentRecipe, window: Uint8Array): Uint8Array;

  /** For estimates: the content's size as the file states it, where it should be about `near`. */
  statedSize(file: ByteSource, near: number): { bytes: number; isSure: boolean };
  /** For estimates: files with the same signature are likely to come from the same program. */
  writerSignature(file: ByteSource): string;
}
