// One thread decodes, checks and writes a run of short files by itself.
import { createHash } from 'node:crypto';
import type { Content } from '../../archive/catalog/entry.js';
import type { Extent } from '../../archive/catalog/extent.js';
import { innerContent } from '../../archive/catalog/wrapping.js';
import { FrameStore, sourceOfExtents, type FramesHandle } from '../../archive/frame-store.js';
import { damage, isDamage } from '../../base/errors.js';
import { defineTask } from '../../runtime/task.js';
import { DraftFile, type DraftOrder, type DraftOutcome } from '../../store/draft-file.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import { WindowCutter, type SegmentWork } from '../../wrappers/window-cutter.js';
import { DecodedFrames, partOf, type DecodedFrame } from './decoded-frames.js';
import { WRONG_HASH, WRONG_REBUILT_HASH } from './recovery.js';
import { rebuildSegmentTask } from './stream-tasks.js';

export interface BatchFile extends Pick<Content, 'extents' | 'size' | 'sha256' | 'wrapping'> {
  draft?: DraftOrder;
}

export interface BatchOutcome {
  recoveryMs: number;
  damage?: string;
  draft?: DraftOutcome;
}

let decoded: DecodedFrames | undefined;

/** Hands a file's bytes to `write`, and throws unless they were right. */
function recoverOne(
  file: BatchFile,
  frames: FrameStore,
  contentOf: (extent: Extent) => DecodedFrame,
  write: (bytes: Uint8Array) => void,
): number {
  const { wrapping, extents, size, sha256 } = file;
  const contentHash = createHash('sha256');
  let recoveryMs = 0;
  const nextContent = (extent: Extent): Uint8Array => {
    const part = contentOf(extent);
    recoveryMs += part.recoveryMs;
    contentHash.update(part.bytes);
    return part.bytes;
  };
  const requireContent = (): void => {
    if (contentHash.digest('hex') !== innerContent(file).sha256) throw damage(WRONG_HASH);
  };
  if (wrapping?.kept !== 'exact') {
    for (const extent of extents) write(nextContent(extent));
    requireContent();
    return recoveryMs;
  }

  const wrapper = wrapperNamed(wrapping.wrapper);
  const recipe = sourceOfExtents(wrapping.recipe, (frame) => frames.decode(frame));
  const cutter = new WindowCutter(wrapper, recipe, size);
  const fileHash = createHash('sha256');
  const rebuild = (segments: Iterable<SegmentWork>): void => {
    for (const work of segments) {
      const rebuilt = rebuildSegmentTask.run({ ...work, wrapper: wrapper.name });
      recoveryMs += rebuilt.recoveryMs;
      fileHash.update(rebuilt.bytes);
      write(rebuilt.bytes);
    }
  };
  for (const extent of extents) rebuild(cutter.cut(nextContent(extent)));
  requireContent();
  rebuild(cutter.finish());
  if (fileHash.digest('hex') !== sha256) throw damage(WRONG_REBUILT_HASH);
  return recoveryMs;
}

function recoverBatch(request: { frames: FramesHandle; files: BatchFile[] }): BatchOutcome[] {
  const frames = FrameStore.of(request.frames);
  if (decoded?.frames !== frames) decoded = decoded?.reusedFor(frames) ?? new DecodedFrames(frames);
  const held = decoded;
  const usesLeft = new Map<number, number>();
  const count = (frame: number, uses: number): unknown =>
    usesLeft.set(frame, (usesLeft.get(frame) ?? 0) + uses);
  for (const { extents } of request.files) for (const [frame] of extents) count(frame, 1);
  const contentOf = (extent: Extent): DecodedFrame => {
    count(extent[0], -1);
    return partOf(
      held.get(extent[0], (frame) => !!usesLeft.get(frame)),
      extent,
    );
  };

  return request.files.map((file) => {
    const draft = file.draft && new DraftFile(file.draft);
    try {
      const recoveryMs = recoverOne(file, frames, contentOf, (bytes) => draft?.write([bytes]));
      return { recoveryMs, draft: draft?.finish() };
    } catch (error) {
      draft?.discard();
      if (!isDamage(error)) throw error;
      return { recoveryMs: 0, damage: error.message };
    }
  });
}

export const recoverBatchTask = defineTask('recoverBatch', recoverBatch);
