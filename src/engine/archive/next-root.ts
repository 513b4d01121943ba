import type { Root } from './catalog/format.js';
import type { Commit } from './commit.js';
import { ENCRYPTED, FORMAT_2, FORMAT_VERSION, HEADER_BYTES } from './header.js';
import { endOf } from './parity/cover.js';

function rowOf({ root, copies, rootBytes, pin }: Commit): Root['earlier'][number] {
  return pin ? [root.time, ...copies, rootBytes, pin] : [root.time, ...copies, rootBytes];
}

/** What a root takes over from the commit before it, or from nothing in a new archive. */
export function nextRoot(
  before?: Commit,
  isEncrypted = false,
): Pick<Root, 'requires' | 'header' | 'earlier' | 'start' | 'firstFrame' | 'sources' | 'set'> {
  return {
    requires: [...new Set([...(before?.root.requires ?? []), FORMAT_2])],
    header: before?.identity ?? [FORMAT_VERSION, isEncrypted ? [ENCRYPTED] : []],
    earlier: before ? [...before.root.earlier, rowOf(before)] : [],
    start: before ? endOf(before) : HEADER_BYTES,
    firstFrame: before?.frameCount ?? 0,
    sources: before?.root.sources ?? [],
    ...(before?.root.set && { set: before.root.set }),
  };
}
