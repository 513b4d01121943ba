// A new set is the folder `NAME.partial` until it is complete.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { isPartName, looksLikeSet, possibleParts } from '../../archive/set/places.js';
import { INDEX_NAME, WORK_NAME } from '../../archive/set/records.js';
import { WorkFolder, fromIndexIn } from '../../archive/set/work-folder.js';
import { mayHaveCounted } from '../../archive/set/written-add.js';
import { whyNotReplaceable } from '../../archive/writing/replaced.js';
import { ColdframeError, alreadyExists, attempt, causeOf, nameTaken } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { someOf } from '../../base/wording.js';
import type { PackOptions } from '../../options.js';
import { restrictFolder } from '../../store/access.js';
import { namesInFolder } from '../../store/disk.js';
import { confirmed, diskStorage, type Storage } from '../../store/storage.js';

const exists = (path: string): boolean => !!fs.lstatSync(onDisk(path), { throwIfNoEntry: false });

/** A shell completes a folder's name with a slash. */
export const setNameOf = (typed: string): string => typed.replace(/(?<=[^/\\:])[/\\]+$/, '');

function isEmptyFolder(path: string): boolean {
  return fs.lstatSync(onDisk(path)).isDirectory() && namesInFolder(path).length === 0;
}

/** Only an earlier set may be replaced, and an empty folder. */
export function requireFreeName(path: string, force = false, refusal = alreadyExists): void {
  attempt(`write ${path}`, () => {
    if (!exists(path) || isEmptyFolder(path)) return;
    if (!looksLikeSet(path) || fs.lstatSync(onDisk(path)).isSymbolicLink()) {
      const message = `${path} already exists and is not the folder of a set, so it is not replaced. Choose another name.`;
      throw new ColdframeError('failed', message);
    }
    if (!force) throw refusal(path);
  });
}

export class NewSet {
  readonly work: WorkFolder;

  constructor(
    readonly path: string,
    storage: Storage = diskStorage,
  ) {
    this.work = new WorkFolder(`${path}.partial`, storage);
  }

  get isBegun(): boolean {
    return exists(this.work.folder);
  }

  /** It is complete, and only lacks its name. */
  get hasIndex(): boolean {
    return exists(join(this.work.folder, INDEX_NAME));
  }

  /**
   * Makes the folder where need be, and locks it. Returns what the drive could not promise. It lets
   * nobody in who is kept out of the folder that it replaces, or of the `original` that it copies.
   */
  lock(original?: string): string[] {
    const { folder } = this.work;
    attempt(`write ${this.path}`, () => {
      if (!this.isBegun) {
        fs.mkdirSync(onDisk(folder));
        for (const model of [this.path, original ?? []].flat().filter(exists))
          restrictFolder(folder, model);
      } else if (!isEmptyFolder(folder) && !looksLikeSet(folder) && !exists(this.work.path)) {
        const message = `${folder} is in the way, and is not an unfinished set. Move or delete it.`;
        throw new ColdframeError('failed', message);
      }
    });
    return this.work.lock();
  }

  /** Lets go of the lock, and leaves no empty folder behind. */
  release(): void {
    const { folder } = this.work;
    this.work.release();
    if (this.isBegun && isEmptyFolder(folder)) fs.rmdirSync(onDisk(folder));
  }

  /** Gives the complete set its name, in place of the set with the stamp `replaces`. Its lock must have been released. */
  async name({ force, replaces }: Pick<PackOptions, 'force' | 'replaces'>): Promise<string[]> {
    const { path, work } = this;
    const { storage } = work;
    const kept = `The new set is complete, and has been kept as ${work.folder}.`;
    const old = `${path}.replaced`;
    let oldParts: Set<string> | undefined;
    try {
      requireFreeName(path, force, nameTaken);
      if (exists(path)) oldParts = this.moveAside(old, replaces);
      storage.rename(work.folder, path);
    } catch (error) {
      const cause = attemptError(`name ${path}`, error);
      throw new ColdframeError('failed', [...cause.parts, ' ', kept], { cause });
    }
    const isStored = await confirmed(storage.syncFolder(dirname(path))).catch((cause: unknown) => {
      const message = `${path} is complete, but may not have reached the disk: ${causeOf(cause)}.`;
      throw new ColdframeError('failed', message, { cause });
    });
    const warnings = isStored
      ? []
      : ["This drive could not confirm that the set's name is stored."];
    return [...warnings, ...(oldParts ? this.clearAway(old, oldParts) : this.oldSetWarnings())];
  }

  /** A job may have been killed before it had deleted the set that it replaced. */
  oldSetWarnings(): string[] {
    const old = `${this.path}.replaced`;
    return looksLikeSet(old)
      ? [`${old} may be the set that this one replaces, and has been kept.`]
      : [];
  }

  /** Returns the names of the old set's parts, if there is such a set. */
  private moveAside(old: string, stamp: string | undefined): Set<string> | undefined {
    const { path } = this;
    if (isEmptyFolder(path)) return void fs.rmdirSync(onDisk(path));
    if (exists(old)) throw new ColdframeError('failed', `${old} is in the way. Move or delete it.`);
    const theirs = new WorkFolder(path);
    theirs.lock();
    theirs.release();
    const reason = whyNotReplaceable(path, stamp);
    if (reason) throw new ColdframeError('failed', `${reason} Move it away first.`);
    const listed = fromIndexIn(path, ({ set }) => set?.parts.map(({ name }) => name));
    const parts = listed
      ? [...listed, ...(mayHaveCounted(theirs) === false ? theirs.looseParts() : [])]
      : namesInFolder(path).filter(isPartName);
    this.work.storage.rename(path, old);
    return new Set(parts);
  }

  /** Other files go on lying beside the new parts. Whatever may be a part stays behind, and is named. */
  private clearAway(old: string, parts: Set<string>): string[] {
    const { storage } = this.work;
    fs.rmSync(onDisk(join(old, WORK_NAME)), { recursive: true, force: true });
    const archives = new Set(possibleParts(old));
    for (const name of namesInFolder(old)) {
      if (name === INDEX_NAME || parts.has(name)) storage.remove(join(old, name));
      else if (!archives.has(name)) storage.rename(join(old, name), join(this.path, name));
    }
    const left = namesInFolder(old);
    if (left.length > 0)
      return [`${old} keeps the archives that the old set's index did not list: ${someOf(left)}.`];
    fs.rmdirSync(onDisk(old));
    return [];
  }
}

function attemptError(doing: string, error: unknown): ColdframeError {
  if (error instanceof ColdframeError) return error;
  return new ColdframeError('failed', `Cannot ${doing}: ${causeOf(error)}.`, { cause: error });
}
