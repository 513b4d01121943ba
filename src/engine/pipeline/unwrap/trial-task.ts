// A pool task that does to parts of a stream what `pack` would do to all of it.
import { sha256 } from '../../base/bytes.js';
import { MIB } from '../../base/units.js';
import { zstdNode } from '../../codecs/zstd/encoder.js';
import { treeBodyBytes } from '../../frames/node.js';
import { sourceOf } from '../../layout/byte-source.js';
import { rebuildSegment, segmentRecipes, storedRecipe } from '../../wrappers/recipe.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import {
  BrokenWrapping,
  FILE_START,
  MAX_SEGMENT_BYTES,
  newContent,
} from '../../wrappers/wrapper.js';
import { bytesAt } from './stream.js';
import { unwrappingTask, type StreamTask } from './tasks.js';

const SEGMENT_BYTES = MIB / 4;
const DESCRIBED_SEGMENTS = 3;
/** This much of a file is always read. It is read on, up to the limit, while its trailer is in doubt. */
const READ_BYTES = 16 * MIB;
const READ_LIMIT_BYTES = 256 * MIB;
const TRAILER_TOLERANCE = 0.15;

export interface TrialRequest extends StreamTask {
  likelyContentBytes: number;
  withRecipe: boolean;
}

/** The figures are scaled to the whole file. */
export interface UnwrappingTrial {
  readWhole: boolean;
  contentBytes: number;
  /** Something other than zeros follows the wrapped data. */
  hasTail: boolean;
  scanMs: number;
  recipeBytes: number;
  encodeMs: number;
  recoveryMs: number;
}

function tryUnwrapping(task: TrialRequest): UnwrappingTrial {
  const started = performance.now();
  const file = bytesAt(task.stream);
  const wrapper = wrapperNamed(task.stream.wrapper);
  const writer = wrapper.recipeWriter(file);
  const spacing = Math.min(file.size, READ_BYTES) / DESCRIBED_SEGMENTS;
  const recipes: Uint8Array[] = [];
  let [end, hasTail] = [FILE_START, false];
  let [describedBytes, encodeMs, recoveryMs] = [0, 0, 0];

  const buffer = Buffer.allocUnsafeSlow(MAX_SEGMENT_BYTES);
  for (const segment of wrapper.read(file, FILE_START, SEGMENT_BYTES, buffer)) {
    end = segment.next;
    hasTail ||= segment.tail.some((byte) => byte !== 0);
    for (const form of [segment.source, newContent(segment)]) sha256(form);

    const isDue = end.fileOffset > (recipes.length + 0.5) * spacing;
    if (task.withRecipe && isDue && recipes.length < DESCRIBED_SEGMENTS) {
      const before = performance.now();
      const recipe = storedRecipe(writer, segment);
      const described = performance.now();
      for (const part of segmentRecipes(wrapper, sourceOf(recipe)))
        rebuildSegment(wrapper, part, segment.window);
      encodeMs += described - before;
      recoveryMs += performance.now() - described;
      describedBytes += segment.source.length;
      recipes.push(recipe);
    }

    if (end.fileOffset < READ_BYTES || end.fileOffset >= file.size) continue;
    const extrapolated = (end.contentOffset * file.size) / end.fileOffset;
    const stated = wrapper.statedSize(file, extrapolated);
    if (stated.isSure || Math.abs(stated.bytes / extrapolated - 1) < TRAILER_TOLERANCE) break;
    if (end.fileOffset < READ_LIMIT_BYTES) continue;
    // Taking it for broken gives the larger estimate, which cannot hide a full disk.
    if (stated.bytes !== task.likelyContentBytes)
      throw new BrokenWrapping('its trailer does not fit its content');
    break;
  }

  const readWhole = end.fileOffset >= file.size;
  const scale = describedBytes > 0 ? file.size / describedBytes : 0;
  return {
    readWhole,
    contentBytes: readWhole ? end.contentOffset : task.likelyContentBytes,
    hasTail,
    scanMs: ((performance.now() - started - encodeMs - recoveryMs) * file.size) / end.fileOffset,
    recipeBytes: scale * treeBodyBytes(zstdNode(Buffer.concat(recipes))),
    encodeMs: scale * encodeMs,
    recoveryMs: scale * recoveryMs,
  };
}

export const tryUnwrappingTask = unwrappingTask('tryUnwrapping', tryUnwrapping);
