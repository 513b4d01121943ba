// Works out repair data on the job's threads, a group at a time.
import { orDamage, readStored } from '../archive/frame-reader.js';
import type { Cover } from '../archive/parity/cover.js';
import { GroupCoder, type CoverEncoder, type Patch } from '../archive/parity/group.js';
import { ColdframeError } from '../errors.js';
import type { Damage } from '../reports.js';
import { inOrder } from './in-order.js';
import type { Job } from './job.js';

export function coverEncoder(descriptor: number, job: Job): CoverEncoder {
  return async (cover, onFrame) => {
    const { from, to, share, groups } = cover;
    const onPool = (group: number): Promise<Patch[]> =>
      job.pool.run('encodeGroup', { descriptor, cover: [from, to, share], group });
    // One group is done sooner than a thread can start.
    const results =
      groups === 1
        ? [new GroupCoder(descriptor, cover).encode(0)]
        : inOrder(Array(groups).keys(), 2 * job.threads, onPool);
    for await (const frames of results) {
      for (const frame of frames) onFrame(frame);
      await job.advance(cover.groupBytes);
    }
  };
}

/** A digest shows only that repair data is as it was written. This shows that it is right. */
export async function checkCover(descriptor: number, cover: Cover, job: Job): Promise<Damage[]> {
  let right = true;
  await coverEncoder(descriptor, job)(cover, ({ offset, bytes }) => {
    const stored = orDamage(() => readStored(descriptor, offset, bytes.length));
    right &&= !(stored instanceof ColdframeError) && stored.equals(bytes);
  });
  const what = `the repair data at byte ${cover.to} does not fit what it covers`;
  return right ? [] : [{ offset: cover.to, length: cover.end - cover.to, what }];
}
