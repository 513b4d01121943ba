import { withArchive, type OpenOptions } from '../archive/archive.js';
import { parseDataFrame } from '../archive/frame.js';
import { ColdframeError, damage, isDamage } from '../errors.js';
import { GenomeView } from '../inspect/genome.js';
import { BLOCK_BYTES } from '../layout/shape.js';
import type { ReadOptions } from '../options.js';
import type { ArchiveInfo, FileReport, FrameReport, PathText } from '../reports.js';
import { reportOf } from './file-report.js';
import { runJob } from './job.js';
import { recoverFiles } from './recover.js';
import { selectEntries, typedPath } from './select-entries.js';

export interface ListOptions extends OpenOptions {
  paths?: string[];
}

export interface Listing extends ArchiveInfo {
  entries: FileReport[];
}

export interface CatOptions extends ReadOptions {
  /** From `start` up to, but not including, `end`. An end past the file's is cut to it. */
  range?: { start: number; end: number };
  /** NAME:START-END of a FASTA file, 1-based and inclusive. It is written as FASTA. */
  region?: string;
}

export function info(archive: string, options: OpenOptions = {}): Promise<ArchiveInfo> {
  return withArchive(archive, options, (open) => open.info());
}

/** The archive's figures and its entries, from the catalog alone. */
export function list(archive: string, options: ListOptions = {}): Promise<Listing> {
  return withArchive(archive, options, (open) => {
    const entries = selectEntries(open, options.paths).map((entry) => reportOf(entry));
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
    for (const [frame, , length] of open.file(path).content.extents) {
      bytesByFrame.set(frame, (bytesByFrame.get(frame) ?? 0) + length);
    }
    return Array.from(bytesByFrame, ([number, fileBytes]) => {
      const bytes = open.frames.bytes(number);
      const { mode, modelBytes, payloadBytes, root } = parseDataFrame(bytes);
      const offset = open.frames.offsets[number] ?? 0;
      const frameBytes = bytes.length;
      return {
        number,
        offset,
        mode,
        frameBytes,
        modelBytes,
        payloadBytes,
        decodedBytes: root.size,
        fileBytes,
      };
    });
  });
}

/**
 * Hands a file's bytes to `write`, which must be done with them when it returns. Each frame is
 * checked before its bytes go out, and a whole file's SHA-256 at the end.
 */
export function cat(
  archive: string,
  path: PathText,
  write: (bytes: Uint8Array) => Promise<void> | void,
  options: CatOptions = {},
): Promise<void> {
  return runJob(options, (job) =>
    withArchive(archive, options, async (open) => {
      const entry = open.file(typedPath(path));
      const { size, extents } = entry.content;
      const { range, region } = options;
      if (range && region !== undefined) {
        throw new ColdframeError('usage', 'Ask for a range or a region, not both.');
      }
      if (range && !(range.start >= 0 && range.start <= range.end && range.start < size)) {
        throw new ColdframeError(
          'usage',
          `That range is not within ${path}, which has ${size} bytes.`,
        );
      }
      try {
        if (region !== undefined) {
          for (const part of new GenomeView(open, entry).region(region)) {
            await write(part);
            await job.advance();
          }
          return;
        }
        if (range) {
          const source = open.source(extents);
          for (let at = range.start; at < Math.min(range.end, size); at += BLOCK_BYTES) {
            await write(source.read(at, Math.min(BLOCK_BYTES, range.end - at)));
            await job.advance();
          }
          return;
        }
        job.begin('restoring', size, 1);
        await recoverFiles(open, [entry], job, () => ({
          write,
          end(recovery) {
            if (recovery.damage) throw recovery.damage;
          },
        }));
      } catch (error) {
        if (!isDamage(error)) throw error;
        throw damage(`${path} is damaged in ${archive}: ${error.message}.`, error);
      }
    }),
  );
}
