// Checks frames against their digests on the job's threads.
import type { Archive } from '../../archive/archive.js';
import { ArchiveFile } from '../../archive/archive-file.js';
import { auditArchive, checkFrames, type FrameChecker, type Verdict } from '../../archive/audit.js';
import type { FramePlace } from '../../frames/frame.js';
import type { Damage } from '../../reports.js';
import { THREADS_PER_HASH } from '../../runtime/hash-threads.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { defineTask } from '../../runtime/task.js';
import { storeOf, type StoreHandle } from '../../store/store.js';
import type { Job } from '../job.js';
import { READS_AT_ONCE } from '../read/drive-queue.js';

const BATCH_BYTES = 4 * 1024 * 1024;

function* batchesOf(places: FramePlace[]): Generator<FramePlace[]> {
  let batch: FramePlace[] = [];
  let bytes = 0;
  for (const place of places) {
    batch.push(place);
    bytes += place.length;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Gives verdicts only if all the frames are whole, in their places and readable. */
export const checkFramesTask = defineTask(
  'checkFrames',
  ({ store, places }: { store: StoreHandle; places: FramePlace[] }): Verdict[] | undefined => {
    const file = new ArchiveFile(storeOf(store), true);
    const verdicts = [...checkFrames(file, places)];
    const isSound = file.drive.badSectors.size === 0 && !verdicts.some((one) => 'what' in one);
    return isSound ? verdicts : undefined;
  },
);

/** A batch with any fault is read again through `file`, which notes bad sectors and finds moved frames. */
export function frameChecker(job: Job): FrameChecker {
  return async function* (file, places) {
    if (!job.pool.isRunning) return yield* checkFrames(file, places);
    const store = file.store.forWorker();
    // This many reads keep the hashing busy, and more would only make a drive seek.
    const width = READS_AT_ONCE + Math.ceil(job.threads / THREADS_PER_HASH);
    const results = mapInOrder(batchesOf(places), width, async (batch) => ({
      batch,
      verdicts: await job.pool.run(checkFramesTask, { store, places: batch }),
    }));
    for await (const { batch, verdicts } of results) yield* verdicts ?? checkFrames(file, batch);
  };
}

/** Checks every byte of the commits that end after `from`, and counts them as progress. */
export async function auditOnPool(archive: Archive, job: Job, from = 0): Promise<Damage[]> {
  job.pool.expect(archive.last.length - from);
  const check = frameChecker(job);
  const checkAndNote: FrameChecker = async function* (file, places) {
    for await (const verdict of check(file, places)) {
      if ('what' in verdict) job.noteDamage();
      yield verdict;
    }
  };
  const found = await auditArchive(archive, (bytes) => job.advance(bytes), from, checkAndNote);
  if (found.length > 0) job.noteDamage();
  return found;
}
