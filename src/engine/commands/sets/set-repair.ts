// Fills a set's copy. A mended part has the bytes that it was written with, so the index still fits it.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { ArchiveFile } from '../../archive/archive-file.js';
import { LockedError } from '../../archive/keys/keyring.js';
import { storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import { findCovers } from '../../archive/parity/find-covers.js';
import { possibleParts, slotOf } from '../../archive/set/places.js';
import { INDEX_NAME, WORK_NAME, type PartRow } from '../../archive/set/records.js';
import { neededStrays } from '../../archive/set/strays.js';
import { WorkFolder } from '../../archive/set/work-folder.js';
import { keyOfJob, mayHaveCounted } from '../../archive/set/written-add.js';
import { draftDestination } from '../../archive/writing/new-destination.js';
import { sum } from '../../base/collections.js';
import { ColdframeError, onlyDamage } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { someOf } from '../../base/wording.js';
import { claimOf } from '../../pipeline/commit/unfinished-job.js';
import { writingTo, type Writing } from '../../pipeline/commit/write-commit.js';
import type { Job } from '../../pipeline/job.js';
import { putInPlace } from '../../pipeline/sets/part-summary.js';
import { partOfLostCommit } from '../../pipeline/sets/reindex/losses.js';
import { rebuildIndex } from '../../pipeline/sets/reindex/rebuild-index.js';
import { unfinishedParts } from '../../pipeline/sets/reindex/unfinished-parts.js';
import { isWhole, opened } from '../../pipeline/sets/stored-check.js';
import { exists, namesInFolder, realPath } from '../../store/disk.js';
import { confirmed } from '../../store/storage.js';
import { accessOfCopy } from '../copy-place.js';
import { copyBytes, mendInto, type Mended } from '../repair/mend-file.js';
import type { Target } from './rewrite/old-part.js';

const KEPT = 'lies in the copy as a stray';
/** Beside only some of the parts, an older index would make a killed job's copy seem whole. */
const WAITING_INDEX = join(WORK_NAME, INDEX_NAME);
const UNJUDGED =
  'The parts of an interrupted add cannot be read here, and may have counted in a newer index. Keep them until a repair with the key has seen them.';

export class SetRepair {
  readonly mended = new Map<string, Mended | undefined>();
  linkedParts = 0;
  /** The index had to be rebuilt, and no key was at hand. */
  lacksKey = false;
  /** The parts that are not whole in the copy either. No stray is spare on their account. */
  private readonly unmended = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly target: Target,
    private readonly job: Job,
  ) {}

  /** Returns why the copy has no index, if it has none. */
  async run(): Promise<ColdframeError | undefined> {
    const { folder, job } = this;
    const { work, warnings } = this.target;
    const { rows, isSound } = await this.takeIndex();
    const listed = new Set(rows?.map(({ name }) => name));
    const interrupted = new WorkFolder(folder);
    const loose = new Set(isSound ? [] : unfinishedParts(interrupted, job, rows));
    const all = possibleParts(folder);
    const isTaken = (name: string): boolean => (isSound ? listed.has(name) : !loose.has(name));
    const names = all.filter(isTaken);
    const sizeOf = (name: string): number => statSync(onDisk(join(folder, name))).size;
    const totalBytes = sum(names, sizeOf);
    let doneBytes = 0;
    for (const name of names) {
      job.showAs({ stage: 'repairing', doneBytes, totalBytes, doneFiles: 0, totalFiles: 0 });
      doneBytes += sizeOf(name);
      await this.takePart(name);
    }
    const waiting = join(work.folder, WAITING_INDEX);
    if (exists(waiting)) work.storage.rename(waiting, join(work.folder, INDEX_NAME));
    const { forerunners } = interrupted;
    // Where one of these is lost, its twin lies in the copy as a stray and tells of that.
    const twinned = new Set([...loose].map(slotOf));
    const required = forerunners.filter((name) => !twinned.has(slotOf(name)));
    const refusal = isSound
      ? undefined
      : await this.rebuild([...required, ...partOfLostCommit(folder)]);
    // Only now, or the index would be rebuilt with the parts of a job that never counted.
    const kept = isSound
      ? await this.neededIn(folder)
      : this.twinsOfLost(loose, [...listed, ...forerunners]);
    for (const name of kept) {
      await this.takePart(name);
      warnings.push(`${name} may hold what a damaged or absent part has lost, and ${KEPT}.`);
    }
    job.showAs(undefined);
    const known = new Set([...names, ...kept, INDEX_NAME, WORK_NAME]);
    const left = namesInFolder(folder).filter((name) => !known.has(name));
    if (left.length > 0)
      warnings.push(`These are no parts of the set, and were not copied: ${someOf(left)}.`);
    if (isSound && mayHaveCounted(interrupted, keyOfJob(interrupted, job.keyring)) === undefined)
      warnings.push(UNJUDGED);
    await confirmed(work.storage.syncFolder(work.folder));
    if (refusal && rows) warnings.push(`The index could not be rebuilt. ${refusal.message}`);
    return rows ? undefined : refusal;
  }

  /** Those of an unfinished job's parts that it wrote in place of one that is absent, or beyond mending. */
  private twinsOfLost(loose: Set<string>, listed: string[]): string[] {
    const absent = listed.filter((name) => !exists(join(this.target.work.folder, name)));
    const slots = new Set([...this.unmended, ...absent].map(slotOf));
    return [...loose].filter((name) => slots.has(slotOf(name)));
  }

  /** It is never linked, since `add` appends to it. */
  private async takeIndex(): Promise<{ rows?: PartRow[]; isSound?: boolean }> {
    const source = join(this.folder, INDEX_NAME);
    const copy = join(this.target.work.folder, WAITING_INDEX);
    if (!exists(source) || !(await withArchiveFile(source, (file) => this.mend(file, INDEX_NAME))))
      return {};
    return withArchiveFile(copy, async (file) => {
      const index = opened(file, copy);
      if (index && !index.last.commit.isEncrypted) this.job.keyring.requireNoKeyFor(this.folder);
      const listsAll =
        !!index?.set && (await this.neededIn(this.folder, WAITING_INDEX)).length === 0;
      return { rows: index?.set?.parts, isSound: listsAll && (await isWhole(index, this.job)) };
    });
  }

  /** The strays of a folder that are not spare, by the copy's index. */
  private neededIn(folder: string, indexName = INDEX_NAME): Promise<string[]> {
    const path = join(this.target.work.folder, indexName);
    return withArchiveFile(path, (file) => {
      const index = storedArchiveIn(file, path);
      const { keys } = index.last.commit.root;
      return neededStrays(index, folder, {
        encryption: keys && this.job.keyring.tryUnlock(keys),
        isUsable: (name) => !this.unmended.has(name),
      });
    });
  }

  private takePart(name: string): Promise<void> {
    const path = join(this.folder, name);
    const { work } = this.target;
    const copy = join(work.folder, name);
    return withArchiveFile(path, async (file) => {
      file.store.evictFromCache();
      if (!(await this.isWholePart(file, path))) {
        const isWritten = await this.mend(file, name);
        if (!isWritten || !(await withArchiveFile(copy, (one) => this.isWholePart(one, copy))))
          this.unmended.add(name);
        if (isWritten) return;
      }
      try {
        work.storage.link(realPath(path), copy);
        this.linkedParts++;
      } catch {
        // It lies on another drive, or on one without hard links.
        await this.write(file, name, async (writing) => {
          const store = writing.destination.open();
          await copyBytes(file, (writing.length = file.size), store, this.job);
        });
      }
    });
  }

  private isWholePart(file: ArchiveFile, path: string): Promise<boolean> {
    return isWhole(opened(file, path), this.job);
  }

  /** False if nothing can be made of it. */
  private async mend(file: ArchiveFile, name: string): Promise<boolean> {
    const path = join(this.folder, name);
    const isOpen = !!opened(file, path);
    const covers = await findCovers(file, () => this.job.advance());
    if (!isOpen && covers.length === 0) return false;
    const mended = await this.write(file, name, (writing) =>
      mendInto(writing, { path, file, covers }),
    ).catch(onlyDamage);
    if (mended instanceof ColdframeError) return false;
    if (
      mended.mendedBytes + mended.shifts + mended.droppedBytes > 0 ||
      mended.copiedBytes < file.size
    )
      this.mended.set(name, mended);
    return true;
  }

  private async write<T>(
    like: ArchiveFile,
    name: string,
    write: (writing: Writing) => Promise<T>,
  ): Promise<T> {
    const { work, warnings } = this.target;
    const draft = work.draftOf(name);
    const destination = draftDestination(work.storage, draft, {
      ...claimOf('repair'),
      access: accessOfCopy(like.store),
    });
    const result = await writingTo(destination, this.job, write, false);
    warnings.push(...destination.warnings);
    await putInPlace(work, draft, name === INDEX_NAME ? WAITING_INDEX : name);
    return result;
  }

  private async rebuild(required: string[]): Promise<ColdframeError | undefined> {
    const { work, warnings } = this.target;
    await confirmed(work.storage.syncFolder(work.folder));
    try {
      const rebuilt = await rebuildIndex(work, false, this.job, required);
      warnings.push(...rebuilt.warnings);
      for (const { found, name } of rebuilt.renamed)
        if (this.unmended.has(found)) this.unmended.add(name);
      const needed = new Set(await this.neededIn(work.folder));
      for (const { name, reason } of rebuilt.passedOver) {
        if (!needed.has(name)) work.storage.remove(join(work.folder, name));
        const fate = needed.has(name) ? KEPT : 'was not copied';
        warnings.push(`${name} ${reason}, and ${fate}.`);
      }
      this.mended.set(INDEX_NAME, undefined);
      return undefined;
    } catch (error) {
      this.lacksKey = error instanceof LockedError;
      return error instanceof LockedError ? error : onlyDamage(error);
    }
  }
}
