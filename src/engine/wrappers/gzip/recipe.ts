/** A recipe rebuilds a gzip file from its content. docs/format/gzip.md gives its layout. */
import { crc32 } from 'node:zlib';
import { decode, encode } from 'cborg';
import * as z from 'zod/mini';
import { damage, isDamage, messageOf } from '../../base/errors.js';
import type { ByteSource } from '../../layout/byte-source.js';
import {
  BGZF_HEADER_BYTES,
  MAX_BGZF_BLOCK_BYTES,
  bgzfHeader,
  hintedLevel,
  trailerOf,
} from './member.js';
import { WINDOW_BYTES, deflate, type RunContent } from './native.js';
import { MAX_STRETCH_BYTES, contentOf, type Run, type Stretch } from './segments.js';

export const MAX_RECIPE_BYTES = 64 * 1024 * 1024;
const MAX_REBUILT_BYTES = 2 * MAX_STRETCH_BYTES;
const USUAL_HASH_BITS = 15;
const SETTINGS_BYTES = 2;

/** What the decoder writes around a run's blocks. */
const Wrapping = { none: 0, trailer: 1, bgzf: 2 } as const;

const upTo = (limit: number): z.ZodMiniInt => z.int().check(z.gte(0), z.lte(limit));
const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array);
const runPart = z.tuple([z.enum(Wrapping), upTo(MAX_STRETCH_BYTES), bytes]);
const parts = z.array(z.union([bytes, runPart]));
type RunPart = z.infer<typeof runPart>;
type Part = Uint8Array | RunPart;

/** The sizes that precede a stretch's parts, each a 32-bit number. */
const SIZES_BYTES = 16;

/** One stretch of a recipe. */
export interface StretchRecipe {
  historyBytes: number;
  contentBytes: number;
  rebuiltBytes: number;
  parts: Uint8Array;
}

function isBgzfBlock({ header, blocks, trailer }: Run): boolean {
  const length = header.length + blocks.length + trailer.length;
  return trailer.length > 0 && length <= MAX_BGZF_BLOCK_BYTES && bgzfHeader(length).equals(header);
}

/** Describes the stretches of one file in order, trying first the settings that last fitted. */
export class RecipeWriter {
  private settings: Uint8Array;

  constructor(file: ByteSource) {
    this.settings = Uint8Array.of(hintedLevel(file), USUAL_HASH_BITS);
  }

  /** Throws for blocks that no recipe can describe. */
  describe(stretch: Stretch): Uint8Array {
    if (stretch.splitsBlock) throw new Error('one of its deflate blocks is too large');
    const all = [...stretch.runs.flatMap((run) => this.partsOf(run)), stretch.tail];
    const encoded = encode(all.filter((part) => part.length > 0));
    const sizes = Buffer.alloc(SIZES_BYTES);
    [stretch.historyBytes, contentOf(stretch).length, stretch.source.length, encoded.length].reduce(
      (at, size) => sizes.writeUInt32LE(size, at),
      0,
    );
    return Buffer.concat([sizes, encoded]);
  }

  private partsOf(run: Run): Part[] {
    const { header, blocks, startBit, endBit, trailer } = run;
    const script = deflate().writeDeflateScript(blocks, startBit, endBit, run, this.settings);
    this.settings = script.subarray(0, SETTINGS_BYTES);
    const { length } = contentOf(run);
    if (isBgzfBlock(run)) return [[Wrapping.bgzf, length, script]];
    if (header.length > 0 && trailer.length > 0)
      return [header, [Wrapping.trailer, length, script]];
    return [header, [Wrapping.none, length, script], trailer];
  }
}

export function* stretchesOf(recipe: ByteSource): Generator<StretchRecipe, void> {
  for (let at = 0; at < recipe.size;) {
    const sizes = Buffer.from(recipe.read(at, SIZES_BYTES));
    const sizeAt = (index: number, limit: number): number => {
      const size = sizes.length < SIZES_BYTES ? Infinity : sizes.readUInt32LE(4 * index);
      if (size > limit) throw damage("a gzip recipe's sizes are out of bounds");
      return size;
    };
    at += SIZES_BYTES;
    const partsBytes = sizeAt(3, Math.min(MAX_RECIPE_BYTES, recipe.size - at));
    yield {
      historyBytes: sizeAt(0, WINDOW_BYTES),
      contentBytes: sizeAt(1, MAX_STRETCH_BYTES),
      rebuiltBytes: sizeAt(2, MAX_REBUILT_BYTES),
      parts: recipe.read(at, partsBytes),
    };
    at += partsBytes;
  }
}

/** Writes a run with its wrapping at the start of `room`, and returns its length. */
function rebuildRun([wrapping, , script]: RunPart, run: RunContent, room: Uint8Array): number {
  const start = wrapping === Wrapping.bgzf ? BGZF_HEADER_BYTES : 0;
  const end = start + deflate().rebuildDeflateRun(script, run, room.subarray(start));
  if (wrapping === Wrapping.none) return end;
  const content = contentOf(run);
  const trailer = trailerOf(crc32(content), content.length);
  room.set(trailer, end);
  if (wrapping === Wrapping.bgzf) room.set(bgzfHeader(end + trailer.length));
  return end + trailer.length;
}

function rebuildParts(recipe: StretchRecipe, window: Uint8Array): Uint8Array {
  const rebuilt = Buffer.allocUnsafeSlow(recipe.rebuiltBytes);
  let written = 0;
  let { historyBytes } = recipe;
  let rest = window;
  for (const part of parts.parse(decode(recipe.parts))) {
    if (part instanceof Uint8Array) {
      rebuilt.set(part, written);
      written += part.length;
      continue;
    }
    const windowBytes = historyBytes + part[1];
    if (windowBytes > rest.length) throw damage('a gzip recipe needs more content than there is');
    const run = { window: rest.subarray(0, windowBytes), historyBytes };
    written += rebuildRun(part, run, rebuilt.subarray(written));
    [rest, historyBytes] = [rest.subarray(windowBytes), 0];
  }
  if (written !== rebuilt.length || rest.length > 0) {
    throw damage("a gzip recipe's parts do not fill their stretch");
  }
  return rebuilt;
}

/** `window` is the stretch's history and content. The recipe is untrusted. */
export function rebuildStretch(recipe: StretchRecipe, window: Uint8Array): Uint8Array {
  try {
    return rebuildParts(recipe, window);
  } catch (error) {
    if (isDamage(error)) throw error;
    throw damage(`a gzip recipe cannot be followed: ${messageOf(error)}`, error);
  }
}

/** A gzip file's bytes from `start` up to `end`. Only the stretches that hold them are rebuilt. */
export function* rebuildRange(
  recipe: ByteSource,
  content: ByteSource,
  { start, end }: { start: number; end: number },
): Generator<Uint8Array, void> {
  let [fileOffset, contentOffset] = [0, 0];
  for (const stretch of stretchesOf(recipe)) {
    const { historyBytes, contentBytes, rebuiltBytes } = stretch;
    if (historyBytes > contentOffset) throw damage('a gzip recipe looks before its start');
    if (fileOffset + rebuiltBytes > start) {
      const window = content.read(contentOffset - historyBytes, historyBytes + contentBytes);
      yield rebuildStretch(stretch, window).subarray(
        Math.max(0, start - fileOffset),
        end - fileOffset,
      );
    }
    fileOffset += rebuiltBytes;
    contentOffset += contentBytes;
    if (fileOffset >= end) return;
  }
  throw damage('a gzip recipe ends too soon');
}
