/** The work on gzip files that the pool's threads do. */
import { createHash } from 'node:crypto';
import { causeOf, messageOf } from '../../base/errors.js';
import { DEFAULT_CODEC_OPTIONS } from '../../codecs/encoder.js';
import { encodeBlock } from '../../codecs/select.js';
import { zstdNode } from '../../codecs/zstd/encoder.js';
import { treeBodyBytes } from '../../frames/node.js';
import { sourceOf, type ByteSource } from '../../layout/byte-source.js';
import { diskProbe } from '../../store/disk.js';
import { Checkpoints, readContent } from '../../wrappers/content-source.js';
import { BrokenGzip } from '../../wrappers/gzip/member.js';
import {
  MAX_RECIPE_BYTES,
  RecipeWriter,
  rebuildStretch,
  stretchesOf,
  type StretchRecipe,
} from '../../wrappers/gzip/recipe.js';
import {
  FILE_START,
  MAX_STRETCH_BYTES,
  contentOf,
  readStretches,
  type Checkpoint,
  type Stretch,
} from '../../wrappers/gzip/segments.js';
import type { PlannedPiece } from '../plan/planner.js';
import { CHANGED, NOT_WORTH_IT, TOO_MANY_CORRECTIONS, type Refusal } from './refusal.js';
import { tryGzip } from './trial-task.js';

/** Long enough to make its history and its task cheap, and short enough to share out a genome. */
const STRETCH_BYTES = 4 * 1024 * 1024;
const BASES_PER_BYTE = 4;
/** A genome takes several frames where other content takes one. */
const GRAMMAR_HEADER_BYTES = 128;

export interface GzipFile {
  location: string;
  size: number;
}

export interface GzipScan {
  gzipSha256: string;
  contentBytes: number;
  contentSha256: string;
  /** Something other than zeros follows the last member. */
  hasTail: boolean;
  /** Spans between these can be described apart. The first is the start, and the last the end. */
  checkpoints: Checkpoint[];
}

export interface SpanTask extends GzipFile {
  from: Checkpoint;
  to: Checkpoint;
  /** The work stops once the recipe costs more than this. */
  budgetBytes: number;
}

export interface SpanRecipe {
  recipe: Uint8Array;
  /** What it will take in the archive. */
  costBytes: number;
  encodeMs: number;
  recoveryMs: number;
}

/** A source's fault costs only the look inside it. Packing it whole meets any that lasts. */
function orRefusal<Input, Output>(
  task: (input: Input) => Output,
): (input: Input) => Output | Refusal {
  return (input) => {
    try {
      return task(input);
    } catch (error) {
      if (!(error instanceof BrokenGzip)) return { refusal: causeOf(error) };
      return { refusal: `it is broken: ${error.message}`, alarming: true };
    }
  };
}

let room: Uint8Array | undefined;

function stretchesFrom(file: ByteSource, from: Checkpoint): Generator<Stretch, void> {
  room ??= Buffer.allocUnsafeSlow(MAX_STRETCH_BYTES);
  return readStretches(file, from, STRETCH_BYTES, room);
}

/** Checks a whole gzip file and hashes both its forms. `slab` gets the content, if it fits. */
function scanGzip({ location, size, slab }: GzipFile & { slab?: Uint8Array }): GzipScan {
  const [gzipHash, contentHash] = [createHash('sha256'), createHash('sha256')];
  const checkpoints = new Checkpoints();
  let end = FILE_START;
  let hasTail = false;
  for (const stretch of stretchesFrom(diskProbe(location, size), end)) {
    checkpoints.add(end);
    gzipHash.update(stretch.source);
    contentHash.update(contentOf(stretch));
    hasTail ||= !Buffer.alloc(stretch.tail.length).equals(stretch.tail);
    if (slab && stretch.next.contentOffset <= slab.length)
      slab.set(contentOf(stretch), end.contentOffset);
    end = stretch.next;
  }
  return {
    gzipSha256: gzipHash.digest('hex'),
    contentBytes: end.contentOffset,
    contentSha256: contentHash.digest('hex'),
    hasTail,
    checkpoints: [...checkpoints.kept, end],
  };
}

/** The share of a gzip file's size that its content would take, judged by its first pieces. */
function estimateContent({ location, size, pieces }: GzipFile & { pieces: PlannedPiece[] }): {
  share: number;
} {
  const sample = Buffer.allocUnsafeSlow(pieces.reduce((sum, { length }) => sum + length, 0));
  let [sampled, gzipBytes] = [0, 0];
  for (const step of readContent(diskProbe(location, size))) {
    const content = contentOf(step);
    const part = content.subarray(0, sample.length - sampled);
    sample.set(part, sampled);
    sampled += part.length;
    gzipBytes += step.source.length * (content.length > 0 ? part.length / content.length : 1);
    if (part.length < content.length) break;
  }
  const costs = pieces.map(({ offset, length, shape, mode }) => {
    const block = {
      bytes: new Uint8Array(sample.subarray(offset, offset + length)),
      shape,
      cuts: [length],
    };
    if (shape.kind === 'sequence')
      return (
        GRAMMAR_HEADER_BYTES +
        Math.min(length / BASES_PER_BYTE, treeBodyBytes(zstdNode(block.bytes)))
      );
    return treeBodyBytes(encodeBlock(block, mode, DEFAULT_CODEC_OPTIONS).root);
  });
  return { share: costs.reduce((sum, cost) => sum + cost, 0) / gzipBytes };
}

/** Why the recipe, read from its final bytes, does not give the stretch's source, if it does not. */
export function faultOfRecipe(recipe: Uint8Array, { window, source }: Stretch): string | undefined {
  try {
    const rebuilt = Array.from(stretchesOf(sourceOf(recipe)), (one) => rebuildStretch(one, window));
    return Buffer.concat(rebuilt).equals(source) ? undefined : 'it gave other bytes';
  } catch (error) {
    return messageOf(error);
  }
}

function samePlace(a: Checkpoint, b: Checkpoint): boolean {
  return (
    a.fileOffset === b.fileOffset &&
    a.contentOffset === b.contentOffset &&
    a.member?.crc === b.member?.crc
  );
}

/** The recipe of a span, each stretch of which has been rebuilt and compared with the file. */
function describeSpan({ location, size, from, to, budgetBytes }: SpanTask): SpanRecipe | Refusal {
  const file = diskProbe(location, size);
  const writer = new RecipeWriter(file);
  const recipes: Uint8Array[] = [];
  let [recipeBytes, costBytes, recoveryMs] = [0, 0, 0];
  const started = performance.now();
  for (const stretch of stretchesFrom(file, from)) {
    const recipe = writer.describe(stretch);
    recipes.push(recipe);
    if ((costBytes += treeBodyBytes(zstdNode(recipe))) > budgetBytes) return NOT_WORTH_IT;
    if ((recipeBytes += recipe.length) > MAX_RECIPE_BYTES) return TOO_MANY_CORRECTIONS;

    const described = performance.now();
    const fault = faultOfRecipe(recipe, stretch);
    if (fault) return { refusal: `its rebuilding FAILED the check (${fault})`, alarming: true };
    recoveryMs += performance.now() - described;

    if (!samePlace(stretch.next, to)) continue;
    const encodeMs = performance.now() - started - recoveryMs;
    return { recipe: Buffer.concat(recipes), costBytes, encodeMs, recoveryMs };
  }
  return CHANGED;
}

export interface RebuiltStretch {
  bytes: Uint8Array;
  recoveryMs: number;
}

function rebuildGzip({
  recipe,
  window,
}: {
  recipe: StretchRecipe;
  window: Uint8Array;
}): RebuiltStretch {
  const started = performance.now();
  return { bytes: rebuildStretch(recipe, window), recoveryMs: performance.now() - started };
}

export const GZIP_TASKS = {
  scanGzip: orRefusal(scanGzip),
  estimateContent: orRefusal(estimateContent),
  describeSpan: orRefusal(describeSpan),
  tryGzip: orRefusal(tryGzip),
  rebuildGzip,
};
