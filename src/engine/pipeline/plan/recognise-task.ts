import { causeOf } from '../../base/errors.js';
import { recognise } from '../../formats/recognise.js';
import type { Recognition } from '../../formats/recognition.js';
import type { Probe } from '../../layout/byte-source.js';
import { defineTask } from '../../runtime/task.js';
import { diskProbe, folderListings, type FolderListings } from '../../store/disk.js';

export interface RecogniseRequest {
  /** Tells one job from the next, which must list its folders afresh. */
  planner: string;
  files: { location: string; size: number; layout?: string }[];
}

let cache: { planner: string; listings: FolderListings } | undefined;

export function recogniseOrExplain(probe: () => Probe, layout?: string): Recognition {
  try {
    return recognise(probe(), { layout });
  } catch (error) {
    // Whether the file can be read at all shows when it is packed.
    const reason = `It could not be examined: ${causeOf(error)}.`;
    return { kind: 'other', format: '', summary: '', regions: [], reason };
  }
}

export const recogniseFilesTask = defineTask(
  'recogniseFiles',
  ({ planner, files }: RecogniseRequest): Recognition[] => {
    if (cache?.planner !== planner) cache = { planner, listings: folderListings() };
    const { listings } = cache;
    return files.map(({ location, size, layout }) =>
      recogniseOrExplain(() => diskProbe(location, size, listings), layout),
    );
  },
);
