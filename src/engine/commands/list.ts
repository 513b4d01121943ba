import { withArchive } from '../archive/archive.js';
import { allExtents } from '../archive/catalog/entry.js';
import { checkOptions, pathsOption, type OptionsOf } from '../base/option.js';
import type { PathText } from '../base/path-text.js';
import { reportOf } from '../files/file-report.js';
import { eachSelected } from '../files/select-entries.js';
import { CIPHER_BYTES } from '../frames/cipher.js';
import type { CodedMode } from '../modes.js';
import { INCLUDE_OPTIONS, OPEN_OPTIONS, type OpenOptions } from '../options.js';
import type { ArchiveInfo, FileReport, FrameReport } from '../reports.js';

export const LIST_OPTIONS = {
  ...OPEN_OPTIONS,
  ...INCLUDE_OPTIONS,
  /** Files or folders in the archive; by default, all. */
  paths: pathsOption(),
};
export type ListOptions = OptionsOf<typeof LIST_OPTIONS>;

export interface Listing extends ArchiveInfo {
  entries: FileReport[];
}

export function info(archive: string, options: OpenOptions = {}): Promise<ArchiveInfo> {
  return withArchive(archive, options, (open) => open.info());
}

/** The archive's figures and its entries, from the catalog alone. */
export function list(archive: string, options: ListOptions = {}): Promise<Listing> {
  return withArchive(archive, options, (open) => {
    checkOptions(LIST_OPTIONS, options);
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
