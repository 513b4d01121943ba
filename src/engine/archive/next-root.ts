import type { Root } from './catalog/format.js';
import type { Commit } from './commit.js';
import { FORMAT_2, FORMAT_VERSION, HEADER_BYTES } from './header.js';
import { endOf } from './parity/cover.js';

/** What a root takes over from the commit before it, or from nothing in a new archive. */
export function nextRoot(
  before?: Commit,
): Pick<Root, 'requires' | 'header' | 'earlier' | 'start' | 'firstFrame' | 'sources'> {
  return {
    requires: [...new Set([...(before?.root.requires ?? []), FORMAT_2])],
    header: before?.identity ?? [FORMAT_VERSION, []],
    earlier: before
      ? [...before.root.earlier, [before.root.time, ...before.copies, before.rootBytes]]
      : [],
    start: before ? endOf(before) : HEADER_BYTES,
    firstFrame: before?.frameCount ?? 0,
    sources: before?.root.sources ?? [],
  };
}
