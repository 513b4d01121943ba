import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { FileReport } from '../engine/index.js';
import { onDisk } from '../engine/path-text.js';
import type { JobRecord } from './records.js';

/** A file that is kept by its content has lost one of these from its name. */
const GZIP_SUFFIXES = ['', '.gz', '.bgz', '.GZ', '.BGZ'];

export interface Original {
  /** The folder or file that was packed. */
  source: string;
  path: string;
}

/** Where a file's original lies, or should; null if this app never saw it. */
export function originalOf({ sources }: JobRecord, file: FileReport): Original | null {
  const locations = new Map(sources);
  const candidates = (file.gzip?.kept === 'content' ? GZIP_SUFFIXES : ['']).flatMap((suffix) => {
    const [top = '', ...rest] = `${file.path}${suffix}`.split('/');
    const source = locations.get(top);
    return source === undefined ? [] : { source, path: join(source, ...rest) };
  });
  return candidates.find(({ path }) => existsSync(onDisk(path))) ?? candidates[0] ?? null;
}
