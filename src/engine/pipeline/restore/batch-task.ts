// One thread decodes, checks and writes a run of short files by itself.
import { createHash } from 'node:crypto';
import type { Content } from '../../archive/catalog/entry.js';
import type { Extent } from '../../archive/catalog/extent.js';
import { rebuildsOf, storedForm, type Rebuild } from '../../archive/catalog/wrapping.js';
import { FrameStore, sourceOfExtents, type FramesHandle } from '../../archive/frame-store.js';
import { damage, isDamage } from '../../base/errors.js';
import { defineTask } from '../../runtime/task.js';
import { DraftFile, type DraftOrder, type DraftOutcome } from '../../store/draft-file.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import { WindowCutter, type SegmentWork } from '../../wrappers/window-cutter.js';
import type { FramesHelp } from '../gpu/stage-tasks.js';
import { DecodedFrames, partOf, type DecodedFrame } from './decoded-frames.js';
import { WRONG_HASH, WRONG_REBUILT_HASH } from './recovery.js';
import { rebuildSegmentTask } from './stream-tasks.js';

export interface BatchFile extends Pick<
  Content,
  'extents' | 'size' | 'sha256' | 'wrapping' | 'expansion'
> {
  draft?: DraftOrder;
}

export interface BatchOutcome {
  recoveryMs: number;
  damage?: string;
  draft?: DraftOutcome;
}

let decoded: DecodedFrames | undefined;

/** Takes a file's bytes in order. `end` throws unless they were right. */
interface Sink {
  write(bytes: Uint8Array): void;
  end(): void;
}

function checked(next: Sink, sha256: string | undefined, mismatch: string): Sink {
  if (sha256 === undefined) return next;
  const hash = createHash('sha256');
  return {
    write(bytes) {
      hash.update(bytes);
      next.write(bytes);
    },
    end() {
      if (hash.digest('hex') !== sha256) throw damage(mismatch);
      next.end();
    },
  };
}

/** Hands a file's bytes to `write`, and throws unless they were right. */
function recoverOne(
  file: BatchFile,
  frames: FrameStore,
  contentOf: (extent: Extent) => DecodedFrame,
  write: (bytes: Uint8Array) => void,
): number {
  let recoveryMs = 0;
  const rebuilding = (after: Sink, { wrapper, recipe, size, sha256 }: Rebuild): Sink => {
    const next = checked(after, sha256, WRONG_REBUILT_HASH);
    const source = sourceOfExtents(recipe, (frame) => frames.source(frame));
    const cutter = new WindowCutter(wrapperNamed(wrapper), source, size);
    const rebuild = (segments: Iterable<SegmentWork>): void => {
      for (const work of segments) {
        const rebuilt = rebuildSegmentTask.run({ ...work, wrapper });
        recoveryMs += rebuilt.recoveryMs;
        next.write(rebuilt.bytes);
      }
    };
    return {
      write: (bytes) => rebuild(cutter.cut(bytes)),
      end() {
        rebuild(cutter.finish());
        next.end();
      },
    };
  };
  const output = rebuildsOf(file).reduceRight<Sink>(rebuilding, { write, end: () => undefined });
  const sink = checked(output, storedForm(file).sha256, WRONG_HASH);
  for (const extent of file.extents) {
    const part = contentOf(extent);
    recoveryMs += part.recoveryMs;
    sink.write(part.bytes);
  }
  sink.end();
  return recoveryMs;
}

interface BatchRequest {
  frames: FramesHandle;
  files: BatchFile[];
  fromGpu?: FramesHelp;
}

function recoverBatch(request: BatchRequest): { outcomes: BatchOutcome[]; gpuFailed: boolean } {
  const frames = FrameStore.of(request.frames);
  if (decoded?.frames !== frames) decoded = decoded?.reusedFor(frames) ?? new DecodedFrames(frames);
  const held = decoded;
  const usesLeft = new Map<number, number>();
  const count = (frame: number, uses: number): unknown =>
    usesLeft.set(frame, (usesLeft.get(frame) ?? 0) + uses);
  for (const { extents } of request.files) for (const [frame] of extents) count(frame, 1);
  let gpuFailed = false;
  const contentOf = (extent: Extent): DecodedFrame => {
    count(extent[0], -1);
    const whole = held.get(extent[0], (frame) => !!usesLeft.get(frame), request.fromGpu);
    gpuFailed ||= !!whole.gpuFailed;
    return partOf(whole, extent);
  };

  const outcomes = request.files.map((file): BatchOutcome => {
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
  // A file that fails is recovered again by the CPU alone, which must not meet a card's bytes.
  for (const frame of request.fromGpu?.content.keys() ?? []) held.forget(frame);
  return { outcomes, gpuFailed };
}

export const recoverBatchTask = defineTask('recoverBatch', recoverBatch);
