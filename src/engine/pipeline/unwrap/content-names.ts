import type { Archive } from '../../archive/archive.js';
import type { Entry } from '../../archive/catalog/entry.js';
import { ColdframeError } from '../../base/errors.js';
import type { PathText } from '../../base/path-text.js';
import { withoutGzipSuffix } from '../../wrappers/content-source.js';
import { MAGIC_BYTES, startsAsGzip } from '../../wrappers/gzip/member.js';
import type { Job } from '../job.js';
import type { Input } from '../scan/input.js';
import type { Scan } from '../scan/scan.js';

/** Indexes that are found by the gzip file's name. Most also point into its compressed bytes. */
const INDEX_SUFFIXES = 'tbi csi gzi fai bai crai gbi px2 idx index fxi gzidx bwt mmi'.split(' ');

/** The gzip files that are to be kept by their content alone, and the names that they will have. */
export class ContentNames extends Map<Input, PathText> {
  /** Why others, which have a .gz to drop, are kept exactly all the same. */
  readonly exceptions = new Map<Input, string>();
}

function isGzip(file: Input): boolean {
  try {
    return startsAsGzip(file.probe().read(0, MAGIC_BYTES));
  } catch {
    // Whether the file can be read at all shows when it is packed.
    return false;
  }
}

/** Refuses a name that another source has. A file keeps its own if something else depends on that. */
export function contentNames(found: Scan, job: Job, old?: Map<PathText, Entry>): ContentNames {
  const names = new ContentNames();
  if (job.options.gzip !== 'content') return names;
  const sources = [...found.files.map((file) => file.attributes), ...found.others];
  const owners = new Map(sources.map(({ path }) => [path, path]));
  const whyKept = (path: PathText, name: PathText): string | undefined => {
    if (old?.has(path)) return 'the archive already holds it under this name';
    if (found.linkedTo.has(path) && !old?.has(name)) return 'a link points to it';
    const index = INDEX_SUFFIXES.map((suffix) => `${path}.${suffix}`).find((beside) =>
      // An index that an earlier commit parted from its file is no reason to pack that file again.
      old?.has(beside) ? !old.has(name) : owners.has(beside),
    );
    return index && `its index (${index.slice(path.length)}) would be of no use without it`;
  };
  for (const file of found.files) {
    const { path } = file.attributes;
    const name = withoutGzipSuffix(path);
    if (name === path || !isGzip(file)) continue;
    const exception = whyKept(path, name);
    if (exception) {
      names.exceptions.set(file, exception);
      continue;
    }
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
