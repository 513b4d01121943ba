import type { PackFacts } from '../contract/archive.js';
import type { Omission } from '../engine/index.js';
import type { Notes } from './notes.js';

/** An original that differed from its entry when it was last compared. */
export interface ChangedOriginal {
  path: string;
  /** Where it lay. Null if that is not known to be a place of the originals: any match then settles it. */
  place: string | null;
  /** By which the file is known again once its folder has been moved. It may be empty. */
  stamp: string;
}

/** What this app's jobs have learnt of one commit, and the archive does not hold. */
export interface JobRecord {
  /** Where the originals lay, by their names at the archive's top. */
  sources: [name: string, location: string][];
  /** The names among them that were packed with what their links point to. */
  followed: string[];
  packed: PackFacts | null;
  /** What version 0.1.0 found missing after it had written the catalog. Archives now record that. */
  lateOmissions: Omission[];
  changed: ChangedOriginal[];
  notes: Notes;
}

/** A folder or file of the archive, at any depth, and where its original lies. */
export type Source = JobRecord['sources'][number];
