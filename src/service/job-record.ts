import type { PackFacts } from '../contract/archive.js';
import type { Omission } from '../engine/index.js';
import type { Notes } from './notes.js';

/** What this app's jobs have learnt of one commit, and the archive does not hold. */
export interface JobRecord {
  /** Where the originals lay, by their names at the archive's top. */
  sources: [name: string, location: string][];
  /** The names among them that were packed with what their links point to. */
  followed: string[];
  packed: PackFacts | null;
  /** What version 0.1.0 found missing after it had written the catalog. Archives now record that. */
  lateOmissions: Omission[];
  /** The entries whose originals differed when they were last compared. */
  changed: string[];
  notes: Notes;
}
