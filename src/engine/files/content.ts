import type { Archive } from '../archive/archive.js';
import type { FileEntry } from '../archive/catalog/entry.js';
import { ColdframeError } from '../base/errors.js';
import type { Probe } from '../layout/byte-source.js';
import { InflatedSource, asContentOf } from '../wrappers/content-source.js';
import { BrokenGzip } from '../wrappers/gzip/member.js';

export function isWholeGzip({ content }: FileEntry): boolean {
  return content.format === 'gzip' && !content.gzip;
}

/** What a gzip file holds, however it is kept. Any other file is its own content. */
export function contentIn(archive: Archive, entry: FileEntry): Probe {
  const stored = archive.probe(entry.path);
  if (!isWholeGzip(entry)) return stored;
  try {
    return asContentOf(stored, new InflatedSource(stored));
  } catch (error) {
    if (!(error instanceof BrokenGzip)) throw error;
    const message = `${entry.path} was a broken gzip file when it was packed: ${error.message}.`;
    throw new ColdframeError('failed', message, { cause: error });
  }
}
