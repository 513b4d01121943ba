import { ColdframeError } from '../../base/errors.js';
import type { PathText } from '../../base/path-text.js';
import type { CodingOptions } from '../../options.js';
import { WRAPPERS, keepingOf, startsAs } from '../../wrappers/registry.js';
import type { Wrapper } from '../../wrappers/wrapper.js';
import type { Input } from '../scan/input.js';
import type { Scan } from '../scan/scan.js';

/** The wrapped files that are to be kept by their content alone, and the names that they will have. */
export class ContentNames extends Map<Input, PathText> {
  /** Why others, which have an ending to drop, are kept exactly all the same. */
  readonly exceptions = new Map<Input, string>();
}

export interface NamedSources extends Pick<Scan, 'files' | 'others' | 'linkedTo'> {
  /** Where those are only some of the sources: whether a path is among the rest. */
  holds?(path: PathText): boolean;
}

function isWrappedBy(wrapper: Wrapper, file: Input): boolean {
  try {
    return startsAs(wrapper, file.probe());
  } catch {
    // Whether the file can be read at all shows when it is packed.
    return false;
  }
}

/** Refuses a name that another source has. A file keeps its own if something else depends on that. */
export function contentNames(
  found: NamedSources,
  options: CodingOptions,
  old?: Pick<Set<PathText>, 'has'>,
): ContentNames {
  const names = new ContentNames();
  const wrappers = WRAPPERS.filter((wrapper) => keepingOf(wrapper, options) === 'content');
  if (wrappers.length === 0) return names;
  const sources = [...found.files.map((file) => file.attributes), ...found.others];
  const owners = new Map(sources.map(({ path }) => [path, path]));
  const whyKept = (
    path: PathText,
    name: PathText,
    { indexSuffixes }: Wrapper,
  ): string | undefined => {
    if (old?.has(path)) return 'the archive already holds it under this name';
    if (found.linkedTo.has(path) && !old?.has(name)) return 'a link points to it';
    const index = indexSuffixes
      .map((suffix) => `${path}.${suffix}`)
      .find((beside) =>
        // An index that an earlier commit parted from its file is no reason to pack that file again.
        old?.has(beside) ? !old.has(name) : owners.has(beside) || found.holds?.(beside),
      );
    return index && `its index (${index.slice(path.length)}) would be of no use without it`;
  };
  for (const file of found.files) {
    const { path } = file.attributes;
    const wrapper = wrappers.find(
      (one) => one.contentName(path) !== path && isWrappedBy(one, file),
    );
    if (!wrapper) continue;
    const name = wrapper.contentName(path);
    const exception = whyKept(path, name, wrapper);
    if (exception) {
      names.exceptions.set(file, exception);
      continue;
    }
    const owner = owners.get(name) ?? (found.holds?.(name) ? name : undefined);
    if (owner !== undefined) {
      const problem = `Where only the content of ${wrapper.name} files is kept, ${path} and ${owner} would both be restored as ${name}. Leave one out, or keep such files exactly.`;
      throw new ColdframeError('usage', problem);
    }
    owners.set(name, path);
    names.set(file, name);
  }
  return names;
}
