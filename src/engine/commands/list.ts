import { allExtents } from '../archive/catalog/entry.js';
import { withArchive } from '../archive/open-archive.js';
import { inRuns } from '../base/collections.js';
import { ColdframeError } from '../base/errors.js';
import { checkOptions, pathsOption, switchOption, type OptionsOf } from '../base/option.js';
import type { PathText } from '../base/path-text.js';
import { BATCH_ENTRIES } from '../files/entry-sink.js';
import { reportOf } from '../files/file-report.js';
import { PartNeeds, requireParts } from '../files/needed-parts.js';
import { RestoreScope } from '../files/restore-selection.js';
import { eachSelected, streamSelected } from '../files/select-entries.js';
import { CIPHER_BYTES } from '../frames/cipher.js';
import type { CodedMode } from '../modes.js';
import { INCLUDE_OPTIONS, OPEN_OPTIONS, type EntryHooks, type OpenOptions } from '../options.js';
import type { ArchiveInfo, FileReport, FrameReport, NeededPart } from '../reports.js';

export const LIST_OPTIONS = {
  ...OPEN_OPTIONS,
  ...INCLUDE_OPTIONS,
  /** Files or folders in the archive; by default, all. */
  paths: pathsOption(),
  /** Of a set: give `neededParts`, and no entries. */
  parts: switchOption({
    flag: '--parts',
    help: 'of a set: print only the names of the parts that "extract" needs for this',
  }),
};
export type ListOptions = EntryHooks & OptionsOf<typeof LIST_OPTIONS>;

export interface Listing extends ArchiveInfo {
  entries: FileReport[];
  /** Only with `parts`: those that hold the selection, and what its links lead to. */
  neededParts?: NeededPart[];
}

export function info(archive: string, options: OpenOptions = {}): Promise<ArchiveInfo> {
  return withArchive(archive, options, (open) => open.info());
}

/** The archive's figures and its entries, from the catalog alone. */
export function list(archive: string, options: ListOptions = {}): Promise<Listing> {
  return withArchive(archive, options, async (open) => {
    checkOptions(LIST_OPTIONS, options);
    if (options.parts) {
      if (!open.set)
        throw new ColdframeError('usage', `${archive} is not a set, and has no parts.`);
      const { needed } = PartNeeds.of(open, RestoreScope.of(open, options).entries());
      return { ...open.info(), entries: [], neededParts: needed };
    }
    if (open.set && options.onEntries) {
      for (const entries of inRuns(streamSelected(open, options), BATCH_ENTRIES))
        await options.onEntries(entries.map((entry) => reportOf(entry)));
      return { ...open.info(), entries: [] };
    }
    const entries = Array.from(eachSelected(open, options), (entry) => reportOf(entry));
    return { ...open.info(), entries };
  });
}

/** The frames that hold a file's bytes. */
export function framesOf(
  archive: string,
  path: PathText,
  options: OpenOptions = {},
): Promise<FrameReport[]> {
  return withArchive(archive, options, (open) => {
    requireParts(open, [open.file(path)], path);
    const bytesByFrame = new Map<number, number>();
    for (const [frame, , length] of allExtents(open.file(path).content)) {
      bytesByFrame.set(frame, (bytesByFrame.get(frame) ?? 0) + length);
    }
    return Array.from(bytesByFrame, ([number, fileBytes]) => {
      const bytes = open.frames.bytes(number);
      const { mode, modelBytes, payloadBytes, root } = open.frames.parse(number, bytes);
      const offset = open.frames.offsetOf(number);
      const frameBytes = bytes.length + (open.encryption ? CIPHER_BYTES : 0);
      return {
        number,
        offset,
        mode: mode as CodedMode,
        frameBytes,
        modelBytes,
        payloadBytes,
        decodedBytes: root.size,
        fileBytes,
      };
    });
  });
}
