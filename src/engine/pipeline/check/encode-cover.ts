// Works out repair data on the job's threads, a group at a time.
import { ArchiveFile } from '../../archive/archive-file.js';
import { Cover } from '../../archive/parity/cover.js';
import { GroupCoder, type CoverEncoder, type Patch } from '../../archive/parity/group.js';
import type { Damage } from '../../reports.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { defineTask } from '../../runtime/task.js';
import { storeOf, type Store, type StoreHandle } from '../../store/store.js';
import type { Job } from '../job.js';

/** Repair data is worked out about this many times faster than data is coded. */
const RELATIVE_SPEED = 4;

interface GroupRequest {
  store: StoreHandle;
  cover: Cover['fields'];
  group: number;
  buffer: Uint8Array;
}

export const encodeGroupTask = defineTask(
  'encodeGroup',
  ({ store, cover, group, buffer }: GroupRequest): Patch[] =>
    new GroupCoder(new ArchiveFile(storeOf(store), true), new Cover(...cover), buffer).encode(
      group,
    ),
  (patches) => patches.map(({ bytes }) => bytes.buffer),
);

/** The store's bytes must be in their places. */
export function coverEncoder(store: Store, job: Job): CoverEncoder {
  return async (cover, onFrame) => {
    job.pool.expect((cover.to - cover.from) / RELATIVE_SPEED);
    const bufferBytes = GroupCoder.bufferBytes(cover);
    const width = Math.max(1, Math.min(job.threads, Math.floor(job.workingBytes / bufferBytes)));
    const encode = async (group: number): Promise<Patch[]> => {
      const buffer = job.shared.take(bufferBytes);
      const request = { store: store.forWorker(), cover: cover.fields, group, buffer };
      return job.pool.run(encodeGroupTask, request).finally(() => job.shared.release(buffer));
    };
    for await (const frames of mapInOrder(Array(cover.groups).keys(), width, encode)) {
      for (const frame of frames) onFrame(frame);
      await job.advance(cover.groupBytes);
    }
  };
}

/** A digest shows only that repair data is as it was written. This shows that it is right. */
export async function checkCover(file: ArchiveFile, cover: Cover, job: Job): Promise<Damage[]> {
  let right = true;
  await coverEncoder(file.store, job)(cover, ({ offset, bytes }) => {
    right &&= file.read(offset, bytes.length).equals(bytes);
  });
  const what = `the repair data at byte ${cover.to} does not fit what it covers`;
  return right ? [] : [{ offset: cover.to, length: cover.end - cover.to, what }];
}
