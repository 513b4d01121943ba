import type { Archive } from '../archive/archive.js';
import type { Entry, FileEntry } from '../archive/catalog/entry.js';
import { isContentOnly } from '../archive/catalog/wrapping.js';
import { ColdframeError } from '../base/errors.js';
import type { PathText } from '../base/path-text.js';
import type { Probe } from '../layout/byte-source.js';
import { ContentSource, asContentOf } from '../wrappers/content-source.js';
import { contentNameOf, wrapperOfFormat } from '../wrappers/registry.js';
import { BrokenWrapping, type Wrapper } from '../wrappers/wrapper.js';

/** The wrapper of a file that was stored unopened. */
export function unopenedWrapper({ content }: FileEntry): Wrapper | undefined {
  return content.wrapping ? undefined : wrapperOfFormat(content.format);
}

/** What a wrapped file holds, however it is kept. Any other file is its own content. */
export function contentIn(archive: Archive, entry: FileEntry): Probe {
  const stored = archive.probe(entry.path);
  const wrapper = unopenedWrapper(entry);
  if (!wrapper) return stored;
  try {
    return asContentOf(wrapper, stored, new ContentSource(wrapper, stored));
  } catch (error) {
    if (!(error instanceof BrokenWrapping)) throw error;
    const message = `${entry.path} was a broken ${wrapper.name} file when it was packed: ${error.message}.`;
    throw new ColdframeError('failed', message, { cause: error });
  }
}

/** The entry that holds the content alone of the wrapped file at `path`, if none holds the file. */
export function keptByContent({ catalog }: Archive, path: PathText): Entry | undefined {
  const name = contentNameOf(path);
  if (name === path || catalog.find(path)) return undefined;
  const entry = catalog.find(name);
  return isContentOnly(entry?.content) ? entry : undefined;
}
