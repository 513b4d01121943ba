import * as z from 'zod/mini';
import type { Archive } from '../archive/archive.js';
import type { FileEntry } from '../archive/catalog/entry.js';
import { innerContent } from '../archive/catalog/wrapping.js';
import { withArchive } from '../archive/open-archive.js';
import { ColdframeError, damage, isDamage } from '../base/errors.js';
import { badText, optionOf, switchOption, type OptionsOf } from '../base/option.js';
import type { PathText } from '../base/path-text.js';
import { contentIn, unopenedWrapper } from '../files/content.js';
import { findIfListed, followLinks } from '../files/follow-links.js';
import { absenceBehind, requireParts } from '../files/needed-parts.js';
import { notHeld, typedPaths, withGlobAdvice } from '../files/select-entries.js';
import { GenomeView } from '../inspect/genome.js';
import { BLOCK_BYTES } from '../layout/shape.js';
import { READ_OPTIONS, type JobOptions } from '../options.js';
import { runJob } from '../pipeline/job.js';
import { streamFiles } from '../pipeline/restore/recover.js';
import { totalBytes } from '../pipeline/restore/recovery.js';
import type { Damage } from '../reports.js';

/** Counted from 0, both ends included, as in HTTP. Without an end, to the end of the file. */
function parseRange(text: string): { start: number; end: number } {
  const [, start, last] = /^(\d{1,15})-(\d{0,15})$/.exec(text) ?? [];
  if (start === undefined || (last && Number(last) < Number(start)))
    throw badText('START-END, counted from 0, with END not before START');
  return { start: Number(start), end: last ? Number(last) + 1 : Infinity };
}

export const CAT_OPTIONS = {
  ...READ_OPTIONS,
  /** From `start` up to, but not including, `end`. An end past the file's is cut to it. */
  range: optionOf<{ start: number; end: number }>(
    z.object({ start: z.number(), end: z.union([z.number(), z.literal(Infinity)]) }),
    'a start and an end',
    {
      flag: '--range <start-end>',
      help: 'only these bytes, counted from 0, both ends included',
      parse: parseRange,
    },
  ),
  /** Of a gzip file, what it holds. A range then counts in that. */
  content: switchOption({ flag: '--content', help: 'what a gzip file holds, not the gzip file' }),
  /** NAME:START-END of a FASTA file, 1-based and inclusive. It is written as FASTA. */
  region: optionOf<string>(z.string(), 'text', {
    flag: '--region <name:start-end>',
    help: 'only these bases of a FASTA record, counted from 1',
  }),
};
export type CatOptions = JobOptions & OptionsOf<typeof CAT_OPTIONS>;

/** The file that a typed path names, or leads to through links. */
function fileAt(archive: Archive, typed: string): FileEntry {
  const [start = ''] = typedPaths(archive, [typed]);
  const { path, through } = followLinks(start, (step) => findIfListed(archive, step));
  if (path && findIfListed(archive, path)) return archive.file(path);
  const link = through.filter(({ type }) => type === 'link').at(-1);
  if (!link || archive.damage.length > 0) throw withGlobAdvice(notHeld(archive, start), start);
  const message = `${start} leads to no file in ${archive.path}: ${link.path} is a link to ${link.linkTarget}.`;
  throw new ColdframeError('failed', message);
}

/** A range of a file or of its content, or without a range all of it. */
function* partsOf(
  archive: Archive,
  entry: FileEntry,
  { range, content }: CatOptions,
): Generator<Uint8Array> {
  const source = content ? contentIn(archive, entry) : archive.restored(entry.content);
  const { size } = source;
  if (range && !(range.start >= 0 && range.start <= range.end && range.start < size)) {
    const message = `That range is not within ${entry.path}, which has ${size} bytes.`;
    throw new ColdframeError('usage', message);
  }
  const [start, end] = [range?.start ?? 0, Math.min(range?.end ?? size, size)];
  for (let at = start; at < end; at += BLOCK_BYTES) {
    yield source.read(at, Math.min(BLOCK_BYTES, end - at));
  }
}

/**
 * Hands a file's bytes to `write`, which must be done with them when it returns. Each frame is
 * checked before its bytes go out, and a whole file's SHA-256 at the end. Where the result has
 * `damage`, a later version of the file may be lost.
 */
export function cat(
  archive: string,
  path: PathText,
  write: (bytes: Uint8Array) => Promise<void> | void,
  options: CatOptions = {},
): Promise<{ damage: Damage[] }> {
  return runJob(CAT_OPTIONS, options, (job) =>
    withArchive(archive, options, async (open) => {
      const file = fileAt(open, path);
      const entry = options.content ? { ...file, content: innerContent(file.content) } : file;
      const { range, region } = options;
      if (range && region !== undefined) {
        throw new ColdframeError('usage', 'Ask for a range or a region, not both.');
      }
      try {
        const unwraps = options.content && unopenedWrapper(file);
        if (region !== undefined || range || unwraps) {
          const parts =
            region === undefined
              ? partsOf(open, file, options)
              : new GenomeView(open, file).region(region);
          for (const part of parts) {
            await write(part);
            await job.advance();
          }
        } else {
          requireParts(open, [entry], file.path);
          job.begin('restoring', totalBytes([entry]), 1);
          await streamFiles(open, [entry], job, () => ({
            async write(parts) {
              for (const part of parts) await write(part);
            },
            end(recovery) {
              if (recovery.damage) throw recovery.damage;
            },
          }));
        }
        return { damage: open.damage };
      } catch (error) {
        if (!isDamage(error)) throw error;
        throw (
          absenceBehind(error, open, file) ??
          damage(`${path} is damaged in ${archive}: ${error.message}.`, error)
        );
      }
    }),
  );
}
