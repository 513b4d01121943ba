import { setFolderOf } from './places.js';
import { WorkFolder } from './work-folder.js';

/** The parts that an interrupted job has replaced in a set's index, and has not deleted. */
export function oldPartsIn(archive: string): string[] {
  const folder = setFolderOf(archive);
  try {
    return folder === undefined ? [] : new WorkFolder(folder).oldParts();
  } catch {
    // Only its owner may look into a job's folder.
    return [];
  }
}
