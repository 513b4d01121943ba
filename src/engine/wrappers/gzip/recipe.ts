// The instructions that rebuild a segment of a gzip file. docs/format/gzip.md gives their layout.
import { crc32 } from 'node:zlib';
import { decode, encode } from 'cborg';
import * as z from 'zod/mini';
import { damage } from '../../base/errors.js';
import type { ByteSource } from '../../layout/byte-source.js';
import {
  MAX_SEGMENT_BYTES,
  newContent,
  type ContentWindow,
  type RecipeWriter,
  type SegmentRecipe,
} from '../wrapper.js';
import {
  BGZF_HEADER_BYTES,
  MAX_BGZF_BLOCK_BYTES,
  bgzfHeader,
  hintedLevel,
  trailerOf,
} from './member.js';
import { deflate } from './native.js';
import type { GzipSegment, Run } from './segments.js';

/** What the decoder writes around a run's blocks. */
const RunFraming = { none: 0, trailer: 1, bgzf: 2 } as const;

const upTo = (limit: number): z.ZodMiniInt => z.int().check(z.gte(0), z.lte(limit));
const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array);
const runPart = z.tuple([z.enum(RunFraming), upTo(MAX_SEGMENT_BYTES), bytes]);
const parts = z.array(z.union([bytes, runPart, upTo(MAX_SEGMENT_BYTES)]));
type RunPart = z.infer<typeof runPart>;
type Part = Uint8Array | RunPart;

function isBgzfBlock({ header, blocks, trailer }: Run): boolean {
  const length = header.length + blocks.length + trailer.length;
  return trailer.length > 0 && length <= MAX_BGZF_BLOCK_BYTES && bgzfHeader(length).equals(header);
}

/** Describes the segments of one file in order, trying first the model that last fitted. */
export class GzipRecipeWriter implements RecipeWriter {
  private lastScript: Uint8Array;

  constructor(file: ByteSource) {
    this.lastScript = Uint8Array.of(hintedLevel(file));
  }

  /** Throws for blocks that no recipe can describe. */
  describe(segment: GzipSegment): Uint8Array {
    const all = [...segment.runs.flatMap((run) => this.partsOf(run)), segment.tail];
    return encode(all.filter((part) => part.length > 0));
  }

  private partsOf(run: Run): Part[] {
    const { header, trailer } = run;
    const script = deflate().writeDeflateScript(run, this.lastScript);
    this.lastScript = script;
    const { length } = newContent(run);
    if (isBgzfBlock(run)) return [[RunFraming.bgzf, length, script]];
    if (header.length > 0 && trailer.length > 0)
      return [header, [RunFraming.trailer, length, script]];
    return [header, [RunFraming.none, length, script], trailer];
  }
}

/** Writes a run with its framing at the start of `buffer`, and returns its length. */
function rebuildRun([framing, , script]: RunPart, run: ContentWindow, buffer: Uint8Array): number {
  const start = framing === RunFraming.bgzf ? BGZF_HEADER_BYTES : 0;
  const end = start + deflate().rebuildDeflateRun(script, run, buffer.subarray(start));
  if (framing === RunFraming.none) return end;
  const content = newContent(run);
  const trailer = trailerOf(crc32(content), content.length);
  buffer.set(trailer, end);
  if (framing === RunFraming.bgzf) buffer.set(bgzfHeader(end + trailer.length));
  return end + trailer.length;
}

export function rebuildParts(recipe: SegmentRecipe, window: Uint8Array): Uint8Array {
  const rebuilt = Buffer.allocUnsafeSlow(recipe.rebuiltBytes);
  let written = 0;
  let { historyBytes } = recipe;
  let rest = window;
  for (const part of parts.parse(decode(recipe.instructions))) {
    if (part instanceof Uint8Array) {
      rebuilt.set(part, written);
      written += part.length;
      continue;
    }
    const isPlain = typeof part === 'number';
    const windowBytes = historyBytes + (isPlain ? part : part[1]);
    if (windowBytes > rest.length) throw damage('a gzip recipe needs more content than there is');
    const run = { window: rest.subarray(0, windowBytes), historyBytes };
    if (isPlain && recipe.historyBytes > 0) throw damage('a gzip recipe has needless history');
    if (isPlain) rebuilt.set(run.window, written);
    written += isPlain ? part : rebuildRun(part, run, rebuilt.subarray(written));
    [rest, historyBytes] = [rest.subarray(windowBytes), 0];
  }
  if (written !== rebuilt.length || rest.length > 0) {
    throw damage("a gzip recipe's parts do not fill their segment");
  }
  return rebuilt;
}
