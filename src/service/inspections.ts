import { join } from 'node:path';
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
import type { Archives, OpenArchive } from './archives.js';

export interface Inspection {
  key: string;
  archive: Archive;
  entry: FileReport;
  inspector: Inspector;
  described: FileDescription;
  originalPath: string | null;
}

function keyOf({ archive, digest, path }: FileRef): string {
  return JSON.stringify([archive, digest, path]);
}

function originalOf({ record }: OpenArchive, file: FileReport): string | null {
  const path = file.gzip?.kept === 'content' ? `${file.path}.gz` : file.path;
  const [top = '', ...rest] = path.split('/');
  const location = new Map(record.sources).get(top);
  return location === undefined ? null : join(location, ...rest);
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
    const originalPath = originalOf(open, entry);
    this.close();
    const archive = openArchive(file.archive, { commit: file.commit });
    try {
      const inspector = inspect(archive, file.path, originalPath);
      const described = inspector.describe();
      return (this.current = {
        key: keyOf(file),
        archive,
        entry,
        inspector,
        described,
        originalPath,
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
    this.current?.archive.close();
    this.current = undefined;
  }
}
