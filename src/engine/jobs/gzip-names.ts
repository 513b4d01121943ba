import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/entry.js';
import { withoutGzipSuffix } from '../codecs/gzip/inflated.js';
import { MAGIC_BYTES, startsAsGzip } from '../codecs/gzip/member.js';
import { ColdframeError } from '../errors.js';
import type { PathText } from '../reports.js';
import type { Input } from './input.js';
import type { Job } from './job.js';
import type { Scan } from './scan.js';

/** The gzip files that are to be kept by their content alone, and the names that they will have. */
export type ContentNames = Map<Input, PathText>;

function isGzip(file: Input): boolean {
  try {
    return startsAsGzip(file.probe().read(0, MAGIC_BYTES));
  } catch {
    // Whether the file can be read at all shows when it is packed.
    return false;
  }
}

/**
 * Refuses a name that another source has. A file keeps its own name if `old` holds it under that,
 * or if a link would dangle without it.
 */
export function contentNames(found: Scan, job: Job, old?: Map<PathText, Entry>): ContentNames {
  const names: ContentNames = new Map();
  if (job.options.gzip !== 'content') return names;
  const sources = [...found.files.map((file) => file.attributes), ...found.others];
  const owners = new Map(sources.map(({ path }) => [path, path]));
  for (const file of found.files) {
    const { path } = file.attributes;
    const name = withoutGzipSuffix(path);
    const keepsName = old?.has(path) || (found.linkedTo.has(path) && !old?.has(name));
    if (name === path || keepsName || !isGzip(file)) continue;
    const owner = owners.get(name);
    if (owner !== undefined) {
      throw new ColdframeError(
        'usage',
        `With --gzip content, ${path} and ${owner} would both be restored as ${name}. ` +
          'Leave one out, or use --gzip exact.',
      );
    }
    owners.set(name, path);
    names.set(file, name);
  }
  return names;
}

/** The entry that holds the content alone of the gzip file at `path`, if none holds the file. */
export function keptByContent({ catalog }: Archive, path: PathText): Entry | undefined {
  const name = withoutGzipSuffix(path);
  if (name === path || catalog.find(path)) return undefined;
  const entry = catalog.find(name);
  return entry?.content?.gzip?.kept === 'content' ? entry : undefined;
}
