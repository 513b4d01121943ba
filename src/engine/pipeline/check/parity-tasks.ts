import { ArchiveFile } from '../../archive/archive-file.js';
import { Cover } from '../../archive/parity/cover.js';
import { GroupCoder, type Patch } from '../../archive/parity/group.js';

export interface GroupTask {
  descriptor: number;
  cover: ConstructorParameters<typeof Cover>;
  group: number;
}

/** Kept for its buffer, which all the groups of a cover can use. */
let last: { key: string; coder: GroupCoder } | undefined;

export const PARITY_TASKS = {
  encodeGroup({ descriptor, cover, group }: GroupTask): Patch[] {
    const key = String([descriptor, ...cover]);
    if (last?.key !== key)
      last = { key, coder: new GroupCoder(new ArchiveFile(descriptor, true), new Cover(...cover)) };
    return last.coder.encode(group);
  },
};
