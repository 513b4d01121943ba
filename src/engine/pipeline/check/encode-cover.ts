// Works out repair data on the job's threads, a group at a time.
import type { ArchiveFile } from '../../archive/archive-file.js';
import type { Cover } from '../../archive/parity/cover.js';
import { GroupCoder, type CoverEncoder, type Patch } from '../../archive/parity/group.js';
import type { Damage } from '../../reports.js';
import { inOrder } from '../../runtime/map-in-order.js';
import type { Job } from '../job.js';

/** Less than this is done sooner than a thread can start. */
const SMALL_COVER_BYTES = 16 * 1024 * 1024;

/** The file's bytes must be in their places. */
export function coverEncoder(file: ArchiveFile, job: Job): CoverEncoder {
  return async (cover, onFrame) => {
    const isSmall = cover.to - cover.from < SMALL_COVER_BYTES && !job.pool.isRunning;
    const coder = isSmall ? new GroupCoder(file, cover) : undefined;
    const encode = async (group: number): Promise<Patch[]> =>
      coder?.encode(group) ??
      job.pool.run('encodeGroup', { descriptor: file.descriptor, cover: cover.fields, group });
    for await (const frames of inOrder(Array(cover.groups).keys(), 2 * job.threads, encode)) {
      for (const frame of frames) onFrame(frame);
      await job.advance(cover.groupBytes);
    }
  };
}

/** A digest shows only that repair data is as it was written. This shows that it is right. */
export async function checkCover(file: ArchiveFile, cover: Cover, job: Job): Promise<Damage[]> {
  let right = true;
  await coverEncoder(file, job)(cover, ({ offset, bytes }) => {
    right &&= file.read(offset, bytes.length).equals(bytes);
  });
  const what = `the repair data at byte ${cover.to} does not fit what it covers`;
  return right ? [] : [{ offset: cover.to, length: cover.end - cover.to, what }];
}
