// What a job records of itself, and what a later job may do with the work that it left.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { openArchiveFile } from '../../archive/archive.js';
import { HEADER_BYTES, newestSlot } from '../../archive/header.js';
import { readHeader } from '../../archive/last-commit.js';
import type { Claim } from '../../archive/writing/destination.js';
import { leftoverAfter, leftoverIn, type Leftover } from '../../archive/writing/leftover.js';
import type { Message } from '../../base/advice.js';
import { ColdframeError } from '../../base/errors.js';
import type { OptionTable } from '../../base/option.js';
import { onDisk } from '../../base/path-text.js';
import { sized } from '../../base/wording.js';
import { ADD_OPTIONS, type AddOptions, type RecordedOptions } from '../../options.js';
import { nameSources } from '../scan/scan.js';

const PARTIAL = '.partial';

const RECORDED = Object.entries(ADD_OPTIONS as OptionTable).filter(([, { recorded }]) => recorded);

/** A job that was interrupted, as its file records it. */
export interface UnfinishedJob {
  command: 'pack' | 'add';
  archive: string;
  /** Absolute paths. */
  sources: string[];
  options: RecordedOptions;
  savedBytes: number;
}

const description = z.object({
  command: z.string(),
  sources: z.array(z.string()),
  options: z.record(z.string(), z.unknown()),
});

interface Description {
  command: string;
  sources: string[];
  options: RecordedOptions;
}

function recordedOptions(options: RecordedOptions): RecordedOptions {
  const names = RECORDED.map(([name]) => name as keyof RecordedOptions);
  // Through JSON, so that what is undefined is left out at any depth, as it is in the record.
  return JSON.parse(JSON.stringify(Object.fromEntries(names.map((name) => [name, options[name]]))));
}

function describe(command: string, sources: string[], options: RecordedOptions): Description {
  const locations = sources.length > 0 ? [...nameSources(sources).values()] : [];
  return { command, sources: locations, options: recordedOptions(options) };
}

/** The values of its options are checked by the job that takes them. */
function descriptionIn({ job }: Leftover): Description | undefined {
  try {
    const { options, ...rest } = description.parse(JSON.parse(job ?? ''));
    return { ...rest, options: recordedOptions(options) };
  } catch {
    return undefined;
  }
}

function hasSameSources(saved: Description, job: Description): boolean {
  return (
    saved.command === job.command &&
    isDeepStrictEqual(saved.sources.toSorted(), job.sources.toSorted())
  );
}

function differenceBetween(saved: Description, job: Description): string | undefined {
  if (!hasSameSources(saved, job)) return `its sources were ${saved.sources.join(', ')}`;
  for (const [name, spec] of RECORDED.filter(([, { recorded }]) => recorded === 'decisive')) {
    const [had, has] = [saved, job].map(
      ({ options }) => options[name as keyof RecordedOptions] ?? spec.default,
    );
    if (!isDeepStrictEqual(had, has)) {
      return `its ${name} option was ${JSON.stringify(had) ?? 'not set'}, not ${JSON.stringify(has)}`;
    }
  }
  return undefined;
}

function isResumable(saved?: Description): saved is Description & Pick<UnfinishedJob, 'command'> {
  return saved?.command === 'pack' || saved?.command === 'add';
}

/** Says what a job is, and lets it destroy no other job's saved work unless it is forced to. */
export function claimOf(command: string, sources: string[] = [], options: AddOptions = {}): Claim {
  const job = describe(command, sources, options);
  const refuse = (message: string | Message): never => {
    throw new ColdframeError('failed', message);
  };
  return {
    job: JSON.stringify(job),
    keeps(leftover, path, warnings) {
      const saved = descriptionIn(leftover);
      const holder = leftover.isAppended ? path : path + PARTIAL;
      // Where the archive itself is gone, this may be the only copy.
      if (leftover.finished && !(options.force && existsSync(onDisk(path)))) {
        refuse(
          `${holder} is an archive that its job did not get to name. Verify it, then rename or delete it.`,
        );
      }
      if (!leftover.finished && (leftover.savedBytes === 0 || (saved && !isResumable(saved)))) {
        return false;
      }
      const difference = saved
        ? differenceBetween(saved, job)
        : 'it does not say what its sources were';
      if (!difference) return options.resume ?? false;
      const work = `${sized(leftover.savedBytes)} of another job's work`;
      if (!options.force && !(options.resume && !saved)) {
        const advice = leftover.isAppended ? 'finish-or-discard-add' : 'finish-or-discard-pack';
        refuse([`${holder} holds ${work}: ${difference}. `, { advice }]);
      }
      warnings.push(`${holder} held ${work}, which was discarded: ${difference}.`);
      return false;
    },
  };
}

/** What an interrupted job left in a working file, or after an archive's last commit. */
export function leftoverAt(path: string): Leftover | undefined {
  if (!existsSync(onDisk(path))) return undefined;
  const file = openArchiveFile(path);
  try {
    if (path.endsWith(PARTIAL)) return leftoverIn(file);
    return leftoverAfter(file, newestSlot(readHeader(file))?.length ?? HEADER_BYTES);
  } finally {
    file.store.close();
  }
}

function jobAt(holder: string, archive: string): UnfinishedJob | null {
  try {
    const leftover = leftoverAt(holder);
    const saved = leftover && descriptionIn(leftover);
    return leftover && isResumable(saved)
      ? { ...saved, archive, savedBytes: leftover.savedBytes }
      : null;
  } catch (error) {
    // What cannot be opened shows when a job comes to write there.
    if (error instanceof ColdframeError) return null;
    throw error;
  }
}

/** The `pack` or `add` that was left unfinished at an archive's name, or in its `.partial`. */
export function unfinishedJob(path: string): UnfinishedJob | null {
  const archive = path.endsWith(PARTIAL) ? path.slice(0, -PARTIAL.length) : path;
  return jobAt(archive + PARTIAL, archive) ?? jobAt(archive, archive);
}

/** A resumed job takes the order of its sources, and each option that it is not given, from the record. */
export function asResumed<Options extends AddOptions>(
  command: UnfinishedJob['command'],
  archive: string,
  sources: string[],
  options: Options,
): [sources: string[], options: Options] {
  const saved = options.resume && jobAt(command === 'pack' ? archive + PARTIAL : archive, archive);
  if (!saved) return [sources, options];
  const { force, ...inherited } = saved.options;
  const merged = { ...options, ...inherited, ...recordedOptions(options) };
  const job = describe(command, sources, merged);
  if (!hasSameSources(saved, job)) return [sources, options];
  // The job is refused for the option that differs, and the record's `force` must not overrule that.
  return [saved.sources, differenceBetween(saved, job) ? merged : { force, ...merged }];
}
