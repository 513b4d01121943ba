// Checks frames against their digests on the job's threads.
import type { FrameChecker } from '../../archive/audit.js';
import type { FramePlace } from '../../frames/frame.js';
import { inOrder } from '../../runtime/map-in-order.js';
import type { Job } from '../job.js';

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

/** For a file that is being written, whose frames must be exactly in their places. */
export function frameChecker(job: Job): FrameChecker {
  return async function* ({ descriptor }, places) {
    const results = inOrder(batchesOf(places), 4 * job.threads, (batch) =>
      job.pool.run('checkFrames', { descriptor, places: batch }),
    );
    for await (const verdicts of results) yield* verdicts;
  };
}
