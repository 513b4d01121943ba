// A set that one job holds, to change it in one step.
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import { LockedError } from '../../archive/keys/keyring.js';
import { openArchive, withArchive } from '../../archive/open-archive.js';
import { recordsMissingParts } from '../../archive/set/missing-parts.js';
import { INDEX_NAME, WORK_NAME, type PartRow } from '../../archive/set/records.js';
import { requireNoNeededStrays } from '../../archive/set/strays.js';
import { WorkFolder, indexDigestIn } from '../../archive/set/work-folder.js';
import { ColdframeError, attempt, damage } from '../../base/errors.js';
import { onDisk, type PathText } from '../../base/path-text.js';
import { someOf } from '../../base/wording.js';
import type { WriteOptions } from '../../options.js';
import type { Job } from '../../pipeline/job.js';
import { partChecker } from '../../pipeline/sets/stored-check.js';
import type { ArchiveInfo, RewrittenPart } from '../../reports.js';
import { namesInFolder, realPath } from '../../store/disk.js';
import { blamingDamageOn } from '../remove/rewrite.js';
import type { Change } from './rewrite/old-part.js';
import { requirePresent, rewriteParts, targetIn } from './rewrite/rewrite-parts.js';
import { failureIn, takeOver } from './take-over.js';

/** The folders of these jobs in steps lie where they were planned. */
const READING_JOBS = ['.verify.job', '.extract.job'];
/** An unfinished set of the same name, the set that this one replaced, and the reports of jobs in steps. */
const LEFT_BESIDE = ['.partial', '.replaced', '.job', ...READING_JOBS];
const CHANGED_ANYWAY = ' The set has been changed all the same.';
const RUN_AGAIN = ' Run this again, to clear away any old parts that are left.';
const CLEARED_AWAY =
  ' An interrupted job had changed the set, and its old parts have now been cleared away.';

export interface ChangeInPlace extends Change {
  /** Completes "SET is damaged, so". */
  outcome: string;
  /** Completes "Old parts under other names", where that matters. */
  otherNames?: string;
}

export interface Changed extends ArchiveInfo {
  rewritten: RewrittenPart[];
  warnings: string[];
}

export class LockedSet {
  private open?: Archive;

  constructor(
    readonly work: WorkFolder,
    readonly warnings: string[],
    private readonly job: Job,
  ) {}

  get index(): Archive {
    return (this.open ??= openArchive(this.work.folder, { keyring: this.job.keyring }));
  }

  readonly closeIndex = (): void => {
    this.open?.close();
    this.open = undefined;
  };

  /** The old parts are deleted only once the new index is in place. */
  async rewrite(rows: PartRow[], change: ChangeInPlace): Promise<[Changed, recoded: PathText[]]> {
    const { work, warnings, index, job } = this;
    const { outcome, otherNames } = change;
    requirePresent(index, rows, outcome);
    const rewriting = rows.map(({ name }) => name);
    const names = [INDEX_NAME, ...rewriting];
    // Renaming and deleting would not heed a read-only file.
    for (const path of names.map((name) => join(work.folder, name)))
      attempt(`write ${path}`, () => fs.accessSync(onDisk(path), fs.constants.W_OK));
    if (otherNames) this.warnOfOtherNames(names, otherNames);

    const target = targetIn(work, false, warnings);
    await work.stake({ id: target.id, before: index.digest, rewriting });
    const done = await blamingDamageOn(
      index,
      outcome,
      rewriteParts(index, rows, change, target, job, this.closeIndex),
    );
    await work.sweep();
    const rewritten = Array.from(done, ([name, { parts }]) => ({
      name,
      present: true,
      replacedBy: parts.map(({ row }) => row.name),
    }));
    const changed = { ...this.index.info(), rewritten, warnings: [...new Set(warnings)] };
    return [changed, [...done.values()].flatMap(({ recoded }) => recoded)];
  }

  private warnOfOtherNames(names: string[], what: string): void {
    const { folder } = this.work;
    const linked = names.filter((name) => {
      const stats = fs.lstatSync(onDisk(join(folder, name)));
      return stats.isSymbolicLink() || stats.nlink > 1;
    });
    if (linked.length > 0)
      this.warnings.push(
        `These were links, or had other names (hard links), and the files there ${what}: ${someOf(linked)}.`,
      );
    const own = realPath(folder);
    const places = new Set([
      ...LEFT_BESIDE.map((ending) => own + ending),
      ...READING_JOBS.map((ending) => basename(own) + ending),
    ]);
    const left = [...places].filter((path) => fs.existsSync(onDisk(path)));
    const beside = [...new Set(left.map(realPath))];
    if (beside.length > 0)
      this.warnings.push(`Other jobs have left folders that may ${what}: ${someOf(beside)}.`);
    if (recordsMissingParts(this.index))
      this.warnings.push(
        `Some parts were missing when the index was rebuilt. If they turn up, they may ${what}.`,
      );
    const known = new Set([
      INDEX_NAME,
      WORK_NAME,
      ...(this.index.set?.parts ?? []).map(({ name }) => name),
    ]);
    const others = namesInFolder(folder).filter((name) => !known.has(name));
    if (others.length > 0)
      this.warnings.push(
        `${folder} also holds files that its index does not list, and that may ${what}: ${someOf(others)}.`,
      );
  }
}

/** The key may be the very one that a killed job has removed, and the old parts still open with it. */
async function clearWithoutKey(work: WorkFolder, locked: LockedError, job: Job): Promise<never> {
  const isLeft = (): boolean => {
    const { claim } = work;
    return !!claim?.retired && claim.after === indexDigestIn(work.folder);
  };
  if (!isLeft()) throw locked;
  work.lock();
  try {
    if (!isLeft()) throw locked;
    await work.sweep(partChecker(job));
  } catch (error) {
    throw await failureIn(work, work.folder, error);
  } finally {
    work.release();
  }
  throw new LockedError([...locked.parts, CLEARED_AWAY], locked.takesPassphrase);
}

/** Refuses if another job is writing the set or has saved work in it, and first clears away what a crash has left. */
export async function withLockedSet<T>(
  folder: string,
  command: string,
  { storage }: WriteOptions,
  job: Job,
  use: (set: LockedSet) => Promise<T>,
): Promise<T> {
  const work = new WorkFolder(folder, storage);
  // Nothing is written into a folder that is no set.
  await withArchive(folder, { keyring: job.keyring }, (open) => open.requireSound()).catch(
    (error: unknown) => {
      if (error instanceof LockedError) return clearWithoutKey(work, error, job);
      throw error;
    },
  );
  const set = new LockedSet(work, work.lock(), job);
  let before: string | undefined;
  try {
    await takeOver(work, { command, path: folder }, job, set.warnings);
    set.index.requireSound();
    before = set.index.digest;
    if (!before) throw damage(`The index of ${folder} is damaged. Repair it first.`);
    requireNoNeededStrays(set.index);
    return await use(set);
  } catch (error) {
    const failure = await failureIn(work, folder, error);
    if (!before || indexDigestIn(folder) === before) throw failure;
    const outcome = CHANGED_ANYWAY + (work.claim ? RUN_AGAIN : '');
    throw new ColdframeError(failure.kind, [...failure.parts, outcome], { cause: error });
  } finally {
    set.closeIndex();
    work.release();
  }
}
