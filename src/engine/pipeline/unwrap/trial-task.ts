// A pool task that does to parts of a gzip file what `pack` would do to all of it.
import { sha256 } from '../../base/bytes.js';
import { zstdNode } from '../../codecs/zstd/encoder.js';
import { treeBodyBytes } from '../../frames/node.js';
import { sourceOf } from '../../layout/byte-source.js';
import { diskProbe } from '../../store/disk.js';
import { BrokenGzip } from '../../wrappers/gzip/member.js';
import { RecipeWriter, rebuildStretch, stretchesOf } from '../../wrappers/gzip/recipe.js';
import {
  FILE_START,
  MAX_STRETCH_BYTES,
  contentOf,
  readStretches,
} from '../../wrappers/gzip/segments.js';
import { endsAsBgzf, statedBytes } from '../../wrappers/gzip/trailers.js';

const MIB = 1024 * 1024;
const STRETCH_BYTES = MIB / 4;
const DESCRIBED_STRETCHES = 3;
/** This much of a file is always read. It is read on, up to the limit, while its trailer is in doubt. */
const READ_BYTES = 16 * MIB;
const READ_LIMIT_BYTES = 256 * MIB;
const TRAILER_TOLERANCE = 0.15;

export interface GzipTrialTask {
  location: string;
  size: number;
  likelyContentBytes: number;
  withRecipe: boolean;
}

/** The figures are scaled to the whole file. */
export interface GzipTrial {
  readWhole: boolean;
  contentBytes: number;
  /** Something other than zeros follows the last member. */
  hasTail: boolean;
  scanMs: number;
  recipeBytes: number;
  encodeMs: number;
  recoveryMs: number;
}

export function tryGzip(task: GzipTrialTask): GzipTrial {
  const started = performance.now();
  const file = diskProbe(task.location, task.size);
  const writer = new RecipeWriter(file);
  const spacing = Math.min(file.size, READ_BYTES) / DESCRIBED_STRETCHES;
  const recipes: Uint8Array[] = [];
  let [end, hasTail] = [FILE_START, false];
  let [describedBytes, encodeMs, recoveryMs] = [0, 0, 0];

  const room = Buffer.allocUnsafeSlow(MAX_STRETCH_BYTES);
  for (const stretch of readStretches(file, FILE_START, STRETCH_BYTES, room)) {
    end = stretch.next;
    hasTail ||= stretch.tail.some((byte) => byte !== 0);
    for (const form of [stretch.source, contentOf(stretch)]) sha256(form);

    const isDue = end.fileOffset > (recipes.length + 0.5) * spacing;
    if (task.withRecipe && isDue && recipes.length < DESCRIBED_STRETCHES) {
      const before = performance.now();
      const recipe = writer.describe(stretch);
      const described = performance.now();
      for (const part of stretchesOf(sourceOf(recipe))) rebuildStretch(part, stretch.window);
      encodeMs += described - before;
      recoveryMs += performance.now() - described;
      describedBytes += stretch.source.length;
      recipes.push(recipe);
    }

    if (end.fileOffset < READ_BYTES || end.fileOffset >= file.size) continue;
    const extrapolated = (end.contentOffset * file.size) / end.fileOffset;
    const misfit = Math.abs(statedBytes(file, extrapolated) / extrapolated - 1);
    if (misfit < TRAILER_TOLERANCE || endsAsBgzf(file)) break;
    if (end.fileOffset < READ_LIMIT_BYTES) continue;
    // Of the two guesses, the one that keeps a disk from filling up unforeseen.
    if (statedBytes(file, extrapolated) !== task.likelyContentBytes)
      throw new BrokenGzip('its trailer does not fit its content');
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
