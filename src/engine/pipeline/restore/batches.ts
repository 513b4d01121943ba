// Short files are recovered in batches, each by one thread, so that their bytes never change threads.
import type { Archive } from '../../archive/archive.js';
import type { FileEntry } from '../../archive/catalog/entry.js';
import { rebuildsOf, storedForm } from '../../archive/catalog/wrapping.js';
import { sum } from '../../base/collections.js';
import { damage } from '../../base/errors.js';
import { MIB } from '../../base/units.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import type { WantedFrame } from '../gpu/dispatcher.js';
import type { Job } from '../job.js';
import { recoverBatchTask, type BatchFile, type BatchOutcome } from './batch-task.js';
import { framesForWorkers, mainExtent, totalBytes, type RecoveryTarget } from './recovery.js';

/** A batch is closed at this size, unless that would separate files that share a frame. */
const USUAL_BYTES = 4 * MIB;
/** Progress and cancelling wait for a batch, and a frame's files must fit one. */
const MOST_BYTES = { least: BLOCK_BYTES, most: 32 * MIB };
const MOST_FILES = 1024;
/** So that the last batches do not leave threads idle for long. */
const BATCHES_PER_THREAD = 4;
/** A frame that gives a file less than this is quick to decode, or shared by many. */
const BULK_EXTENT_BYTES = 64 * 1024;
/** Rebuilding a wrapped file takes about this many times as long as decoding it. */
const REBUILDING_WEIGHT = 4;

/** About how long a file takes to recover, in bytes. */
export function weightOf({ content }: FileEntry): number {
  return storedForm(content).size * (rebuildsOf(content).length > 0 ? REBUILDING_WEIGHT : 1);
}

/** The most weight that a batch should have. A heavier file is better shared among threads. */
export function mostBatchWeight(entries: FileEntry[], job: Job): number {
  const share = sum(entries, weightOf) / (BATCHES_PER_THREAD * job.threads);
  return Math.min(Math.max(share, MOST_BYTES.least), MOST_BYTES.most);
}

function bulkFrames(entry: FileEntry): number[] {
  const bulk = entry.content.extents.filter(([, , length]) => length >= BULK_EXTENT_BYTES);
  return (bulk.length > 0 ? bulk : [mainExtent(entry)]).map(([frame]) => frame);
}

function* batchesOf(entries: FileEntry[], mostWeight: number): Generator<FileEntry[]> {
  let [batch, weight, lastFrames]: [FileEntry[], number, number[]] = [[], 0, []];
  for (const entry of entries) {
    const frames = bulkFrames(entry);
    const sharesFrame = frames.some((frame) => lastFrames.includes(frame));
    if (weight >= (sharesFrame ? mostWeight : USUAL_BYTES) || batch.length === MOST_FILES) {
      yield batch;
      [batch, weight] = [[], 0];
    }
    batch.push(entry);
    weight += weightOf(entry);
    lastFrames = frames;
  }
  if (batch.length > 0) yield batch;
}

/** The entries must be in the order of their frames. */
export async function recoverInBatches(
  archive: Archive,
  entries: FileEntry[],
  job: Job,
  target: RecoveryTarget,
): Promise<void> {
  const frames = framesForWorkers(archive, job);
  const recover = async (batch: FileEntry[]): Promise<[FileEntry[], BatchOutcome[]]> => {
    const files = batch.map((entry): BatchFile => {
      const { extents, size, sha256, wrapping, expansion } = entry.content;
      return { extents, size, sha256, wrapping, expansion, draft: target.draftFor?.(entry) };
    });
    const wanted = batch.flatMap((entry) =>
      bulkFrames(entry).map((frame): WantedFrame => [frame, entry.content.mode]),
    );
    const { outcomes } = await job.dispatcher.decode(recoverBatchTask, { frames, files }, wanted);
    return [batch, outcomes];
  };
  const batches = batchesOf(entries, mostBatchWeight(entries, job));
  const width = (): number => (job.pool.isRunning ? 3 * job.threads : 1) + job.dispatcher.backlog;
  for await (const [batch, outcomes] of mapInOrder(batches, width, recover)) {
    for (const [index, { recoveryMs, damage: fault, draft }] of outcomes.entries()) {
      const entry = batch[index] as FileEntry;
      target.done({
        entry,
        recoveryMs,
        damage: fault === undefined ? fault : damage(fault),
        draft,
      });
    }
    await job.advance(totalBytes(batch), batch.length);
  }
}
