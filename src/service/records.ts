import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Checkup, PackFacts } from '../contract/archive.js';
import type { Omission } from '../engine/index.js';
import { type Notes, notesOf } from './notes.js';

/** What this app's jobs have learnt of one commit, and the archive does not hold. */
export interface JobRecord {
  /** Where the originals lay, by their names at the archive's top. */
  sources: [name: string, location: string][];
  /** The names among them that were packed with what their links point to. */
  followed: string[];
  packed: PackFacts | null;
  /** What the packing job found missing after it had written the catalog. */
  lateOmissions: Omission[];
  checkup: Checkup | null;
  /** The file that the checkup and the checks are about. Another copy has earned neither. */
  checkedFile: string;
  notes: Notes;
}

export function emptyRecord(): JobRecord {
  return {
    sources: [],
    followed: [],
    packed: null,
    lateOmissions: [],
    checkup: null,
    checkedFile: '',
    notes: notesOf([]),
  };
}

/** Job records on disk, each under its commit's digest. Losing one loses no data. */
export class Records {
  constructor(private readonly folder: string) {}

  async read(digest: string): Promise<JobRecord> {
    try {
      return { ...emptyRecord(), ...JSON.parse(await readFile(this.fileOf(digest), 'utf8')) };
    } catch {
      return emptyRecord();
    }
  }

  async write(digest: string, record: JobRecord): Promise<void> {
    // A commit whose record is damaged has no digest.
    if (digest === '') return;
    const file = this.fileOf(digest);
    try {
      // Paths can identify a patient, so the folder is the user's alone.
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await writeFile(`${file}.partial`, JSON.stringify(record));
      await rename(`${file}.partial`, file);
    } catch (error) {
      console.error('The record of a job could not be saved.', error);
      // The old one may vouch for an archive that has since been found damaged.
      await this.erase(digest).catch(() => undefined);
    }
  }

  erase(digest: string): Promise<void> {
    return rm(this.fileOf(digest), { force: true });
  }

  private fileOf(digest: string): string {
    return join(this.folder, `${digest}.json`);
  }
}
