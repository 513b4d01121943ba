import type { FileDescription } from '../contract/inspect.js';
import type { FileRef } from '../contract/requests.js';
import {
  type Archive,
  ColdframeError,
  type FileReport,
  inspect,
  type Inspector,
  openArchive,
} from '../engine/index.js';
import type { Archives } from './archives.js';
import { originalOf } from './originals.js';

export interface Inspection {
  key: string;
  archive: Archive;
  entry: FileReport;
  inspector: Inspector;
  described: FileDescription;
  /** The packed folder or file that the original is read from. */
  source: string | null;
  /** Stops the reads that are under way when the archive is closed. */
  closing: AbortController;
}

function keyOf({ archive, digest, path }: FileRef): string {
  return JSON.stringify([archive, digest, path]);
}

/** Keeps the file that Inspect shows open, with its decoded frames. */
export class Inspections {
  private current?: Inspection;

  constructor(private readonly archives: Archives) {}

  /** Reads both copies afresh. */
  async begin(file: FileRef): Promise<Inspection> {
    const open = await this.archives.reread(file);
    const entry = open.entries.find(({ path }) => path === file.path);
    if (!entry) throw new ColdframeError('usage', `${file.path} is not in the archive.`);
    const original = originalOf(open.record, entry);
    this.close();
    const archive = openArchive(file.archive, { commit: file.commit });
    try {
      const inspector = inspect(archive, file.path, original?.path ?? null);
      const described = inspector.describe();
      return (this.current = {
        key: keyOf(file),
        archive,
        entry,
        inspector,
        described,
        source: original?.source ?? null,
        closing: new AbortController(),
      });
    } catch (error) {
      archive.close();
      throw error;
    }
  }

  async get(file: FileRef): Promise<Inspection> {
    return this.current?.key === keyOf(file) ? this.current : this.begin(file);
  }

  close(): void {
    this.current?.closing.abort();
    this.current?.archive.close();
    this.current = undefined;
  }
}
