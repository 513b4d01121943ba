// The work on streams that the pool's threads do.
import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { groupsOf } from '../../base/collections.js';
import { causeOf, messageOf } from '../../base/errors.js';
import type { Piece } from '../../codecs/coder.js';
import type { Block } from '../../codecs/encoder.js';
import { specialistFor } from '../../codecs/registry.js';
import { encodeBlock, firstEncoder } from '../../codecs/select.js';
import { zstdNode } from '../../codecs/zstd/encoder.js';
import { treeBodyBytes } from '../../frames/node.js';
import { sourceOf, type ByteSource } from '../../layout/byte-source.js';
import { shapeOfBlock } from '../../layout/chunk-table.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { defineTask, type Task } from '../../runtime/task.js';
import { Checkpoints, readContent } from '../../wrappers/content-source.js';
import {
  MAX_RECIPE_BYTES,
  rebuildSegment,
  segmentRecipes,
  storedRecipe,
} from '../../wrappers/recipe.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import {
  BrokenWrapping,
  FILE_START,
  MAX_SEGMENT_BYTES,
  newContent,
  type Checkpoint,
  type Segment,
  type Wrapper,
} from '../../wrappers/wrapper.js';
import {
  CHANGED,
  NOT_WORTH_IT,
  TOO_MANY_CORRECTIONS,
  TOO_MUCH_CONTENT,
  type Refusal,
} from './refusal.js';
import { bytesAt, type StreamAddress } from './stream.js';

/** Long enough to make its history and its task cheap, and short enough to share out a genome. */
const SEGMENT_BYTES = 4 * 1024 * 1024;

const SHORT_BYTES = 256 * 1024;

export interface StreamTask {
  stream: StreamAddress;
}

export interface WrappedScan {
  wrappedSha256: string;
  contentBytes: number;
  contentSha256: string;
  /** Something other than zeros follows the wrapped data. */
  hasTail: boolean;
  /** Spans between these can be described apart. The first is the start, and the last the end. */
  checkpoints: Checkpoint[];
}

export interface SpanTask extends StreamTask {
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

/** If a file cannot be unwrapped it is stored as it is, and a read error then shows again. */
export function unwrappingTask<Input, Output>(
  name: string,
  task: (input: Input) => Output,
): Task<Input, Output | Refusal> {
  return defineTask(name, (input: Input) => {
    try {
      return task(input);
    } catch (error) {
      if (!(error instanceof BrokenWrapping)) return { refusal: causeOf(error) };
      return { refusal: `it is broken: ${error.message}`, alarming: true };
    }
  });
}

let buffer: Uint8Array | undefined;

function segmentsFrom(wrapper: Wrapper, file: ByteSource, from: Checkpoint): Iterable<Segment> {
  buffer ??= Buffer.allocUnsafeSlow(MAX_SEGMENT_BYTES);
  return wrapper.read(file, from, SEGMENT_BYTES, buffer);
}

/** The checkpoint after a segment, by which a second reading shows that it read the same bytes. */
function pointAfter({ next, source }: Segment, before: Checkpoint): Checkpoint {
  return { ...next, checksum: crc32(source, before.checksum) };
}

/** Checks a whole stream, and hashes both its forms. */
function scanWrapped({
  stream,
  mostBytes,
}: StreamTask & { mostBytes: number }): WrappedScan | Refusal {
  const [wrappedHash, contentHash] = [createHash('sha256'), createHash('sha256')];
  const checkpoints = new Checkpoints();
  let end = FILE_START;
  let hasTail = false;
  for (const segment of segmentsFrom(wrapperNamed(stream.wrapper), bytesAt(stream), end)) {
    checkpoints.add(end);
    wrappedHash.update(segment.source);
    contentHash.update(newContent(segment));
    hasTail ||= !Buffer.alloc(segment.tail.length).equals(segment.tail);
    end = pointAfter(segment, end);
    if (end.contentOffset > mostBytes) return TOO_MUCH_CONTENT;
  }
  return {
    wrappedSha256: wrappedHash.digest('hex'),
    contentBytes: end.contentOffset,
    contentSha256: contentHash.digest('hex'),
    hasTail,
    checkpoints: [...checkpoints.kept, end],
  };
}

/** Like pieces go together, as they will in the job: alone, a small slice could not pay for its model. */
function blocksOf(pieces: Piece[], content: Uint8Array): [Block, mode: string][] {
  const loads = new Map<string, { bytes: number; number: number }>();
  const alike = groupsOf(pieces, ({ shape, mode, length }) => {
    const key = mode + (shape.kind === 'chunks' ? shape.kind : JSON.stringify(shape));
    const own = Math.max(length, shape.kind === 'chunks' ? shape.contentBytes : 0);
    const { bytes = 0, number = 0 } = loads.get(key) ?? {};
    loads.set(
      key,
      bytes + own > BLOCK_BYTES
        ? { bytes: own, number: number + 1 }
        : { bytes: bytes + own, number },
    );
    return `${loads.get(key)?.number} ${key}`;
  });
  return alike.map((group) => {
    let end = 0;
    const slots = group.map(({ shape, length }) => ({
      shape,
      length,
      at: (end += length) - length,
    }));
    const bytes = new Uint8Array(end);
    group.forEach(({ offset, length }, at) =>
      bytes.set(content.subarray(offset, offset + length), slots[at]?.at),
    );
    return [{ bytes, shape: shapeOfBlock(slots), cuts: [end] }, group[0]?.mode ?? 'auto'];
  });
}

/** The share of a stream's size that its content would take, judged by its first pieces. */
function estimateContent({ stream, pieces }: StreamTask & { pieces: Piece[] }): {
  share: number;
} {
  const sample = Buffer.allocUnsafeSlow(pieces.reduce((sum, { length }) => sum + length, 0));
  let [sampled, wrappedBytes] = [0, 0];
  for (const step of readContent(wrapperNamed(stream.wrapper), bytesAt(stream), sample.length)) {
    const content = newContent(step);
    const part = content.subarray(0, sample.length - sampled);
    sample.set(part, sampled);
    sampled += part.length;
    wrappedBytes += step.source.length * (content.length > 0 ? part.length / content.length : 1);
    if (part.length < content.length) break;
  }
  const costs = blocksOf(pieces, sample).map(([block, mode]) => {
    const likely = specialistFor(block.shape)?.likelyBytes?.(block.bytes);
    // Short contents will share a frame, so each is not worth a contest of the codecs.
    const isShort = block.bytes.length < SHORT_BYTES && block.shape.kind !== 'chunks';
    const tried = isShort ? firstEncoder(block, mode).mode : mode;
    return likely ?? treeBodyBytes(encodeBlock(block, tried, {}).root);
  });
  return { share: costs.reduce((sum, cost) => sum + cost, 0) / wrappedBytes };
}

/** Why the recipe, read from its final bytes, does not give the segment's source, if it does not. */
export function faultOfRecipe(
  wrapper: Wrapper,
  recipe: Uint8Array,
  { window, source }: Segment,
): string | undefined {
  try {
    const rebuilt = Array.from(segmentRecipes(wrapper, sourceOf(recipe)), (one) =>
      rebuildSegment(wrapper, one, window),
    );
    return Buffer.concat(rebuilt).equals(source) ? undefined : 'it gave other bytes';
  } catch (error) {
    return messageOf(error);
  }
}

function samePlace(a: Checkpoint, b: Checkpoint): boolean {
  return (
    a.fileOffset === b.fileOffset &&
    a.contentOffset === b.contentOffset &&
    a.checksum === b.checksum
  );
}

/** The recipe of a span, each segment of which has been rebuilt and compared with the file. */
function describeSpan(task: SpanTask): SpanRecipe | Refusal {
  const { stream, from, to, budgetBytes } = task;
  const wrapper = wrapperNamed(stream.wrapper);
  const file = bytesAt(stream);
  let reached = from;
  const writer = wrapper.recipeWriter(file);
  const recipes: Uint8Array[] = [];
  let [recipeBytes, costBytes, recoveryMs] = [0, 0, 0];
  const started = performance.now();
  for (const segment of segmentsFrom(wrapper, file, from)) {
    const recipe = storedRecipe(writer, segment);
    recipes.push(recipe);
    if ((costBytes += treeBodyBytes(zstdNode(recipe))) > budgetBytes) return NOT_WORTH_IT;
    if ((recipeBytes += recipe.length) > MAX_RECIPE_BYTES) return TOO_MANY_CORRECTIONS;

    const described = performance.now();
    const fault = faultOfRecipe(wrapper, recipe, segment);
    if (fault) return { refusal: `its rebuilding FAILED the check (${fault})`, alarming: true };
    recoveryMs += performance.now() - described;

    reached = pointAfter(segment, reached);
    if (!samePlace(reached, to)) continue;
    const encodeMs = performance.now() - started - recoveryMs;
    return { recipe: Buffer.concat(recipes), costBytes, encodeMs, recoveryMs };
  }
  return CHANGED;
}

export const scanWrappedTask = unwrappingTask('scanWrapped', scanWrapped);
export const estimateContentTask = unwrappingTask('estimateContent', estimateContent);
export const describeSpanTask = unwrappingTask('describeSpan', describeSpan);
