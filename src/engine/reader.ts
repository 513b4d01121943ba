import { Archive as WholeArchive } from './archive/archive.js';
import * as archives from './archive/open-archive.js';
import { ColdframeError } from './base/errors.js';
import type { PathText } from './base/path-text.js';
import { FileViewer } from './inspect/inspect.js';
import type { InspectOptions, Inspector } from './inspect/views.js';
import type { ByteSource } from './layout/byte-source.js';
import type { OpenOptions } from './options.js';
import type { ArchiveInfo } from './reports.js';

/** An archive that stays open for many reads: the part of the engine's reader that is promised. */
export interface Archive {
  info(): ArchiveInfo;
  /** Random access to a file, or to what a gzip file holds. Only the frames touched are decoded. */
  probe(path: PathText): ByteSource;
  close(): void;
}

export const openArchive: (path: string, options?: OpenOptions) => Archive = archives.openArchive;

/** Opens an archive for as long as `use` runs. */
export const withArchive: <T>(
  path: string,
  options: OpenOptions,
  use: (archive: Archive) => T | Promise<T>,
) => Promise<T> = archives.withArchive;

/** Opens a file of an archive for viewing, beside the original on disk if its path is known. */
export function inspect(
  archive: Archive,
  path: PathText,
  original: PathText | null,
  { part }: InspectOptions = {},
): Inspector {
  if (archive instanceof WholeArchive) return new FileViewer(archive, path, original, part);
  throw new ColdframeError('usage', 'inspect takes an archive that openArchive has opened.');
}
