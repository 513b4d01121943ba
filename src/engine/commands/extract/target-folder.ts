import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import type { Entry } from '../../archive/catalog/entry.js';
import { attempt } from '../../base/errors.js';
import { onDisk, parentOf, type PathText } from '../../base/path-text.js';
import { realPath } from '../../store/disk.js';
import type { DraftOrder, DraftOutcome } from '../../store/draft-file.js';
import { flushRestored } from '../../store/flush.js';
import { onceFree, removeIfThere, renameOver } from '../../store/held-files.js';
import { canLinkAt, createLink, linkTargetAt } from '../../store/links.js';
import { FittedPaths } from '../../store/names/fitted-paths.js';
import { NAME_RULES } from '../../store/names/name-rules.js';
import { modeWithout } from '../../store/owners/access-list.js';
import type { Ownership } from '../../store/owners/ownership.js';
import { lacksBelongings } from '../../store/owners/read-belongings.js';
import { restoreAccess, restoreBelongings } from '../../store/owners/restore-belongings.js';
import { DraftName, clearStaleDrafts } from '../../store/temporary-names.js';

/** An archive from a stranger must not make a program run as its new owner. */
const SET_ID_BITS = 0o6000;
const OPEN_TO_ALL = 0o777;
const OPEN_TO_OWNER = 0o700;
const BIG = { bigint: true, throwIfNoEntry: false } as const;

function secondsOf(modifiedNs: bigint): string {
  // The system cuts to microseconds, toward zero; the half keeps rounding from losing one.
  const microseconds = Number(modifiedNs / 1000n) + (modifiedNs < 0n ? -0.5 : 0.5);
  // As text, for Node takes a negative number to mean now.
  return String(microseconds / 1e6);
}

/** Something else is in a path's place, and may be replaced only by force. */
export class LeftAlone extends Error {}

export interface TargetOptions {
  force?: boolean;
  /** By default, force may replace any path. */
  replaceOnly?: Set<PathText>;
  /** Nothing is changed, but all is refused and listed as if it were. */
  dryRun?: boolean;
  skipOwners?: boolean;
  /** Where paths lie, if the drive does not allow every name. */
  paths?: FittedPaths;
  /** The archive's own file, which is never replaced. */
  archive?: fs.BigIntStats;
  /** Whether the archive holds a path, which is then no leftover whatever its name. */
  holds?: (path: PathText) => boolean;
  /** Other machines may be writing here, whose locks this one may not see. So no draft is taken for stale. */
  isShared?: boolean;
}

/** Makes the folder, or in a dry run checks that it could be made. Returns its real path. */
function openRoot(root: string, dryRun = false): string {
  // Windows refuses to make the top of a drive, even where that is not needed.
  if (!dryRun && dirname(root) !== root) fs.mkdirSync(onDisk(root), { recursive: true });
  const stats = fs.statSync(onDisk(root), BIG);
  if (!stats && dirname(root) !== root) {
    openRoot(dirname(root), dryRun);
    return resolve(root);
  }
  if (!stats?.isDirectory()) throw new Error('it is not a folder');
  fs.accessSync(onDisk(root), fs.constants.W_OK);
  return realPath(root);
}

/** The folders above `root` that will gain a name when it is made. */
function foldersToChange(root: string): string[] {
  const above = dirname(root);
  return above === root || fs.existsSync(onDisk(root)) ? [] : [above, ...foldersToChange(above)];
}

/** The folder that files are restored into. Nothing is written through a link, or outside it. */
export class TargetFolder {
  /** Attributes that the drive would not take. */
  unsetAttributes = 0;
  /** The paths that did not get back their owner, or whatever else is named. */
  readonly notRestored = new Map<string, PathText[]>();
  /** Folders that were there before, and have other owners, lists or attributes than the archive's. */
  readonly keptTheirOwners: PathText[] = [];
  readonly replaced = new Set<PathText>();
  private readonly root: string;
  private readonly foldersAbove: string[];
  private readonly paths?: FittedPaths;
  private readonly realFolders = new Set<PathText>(['']);
  private readonly madeFolders = new Set<PathText>();
  /** Read-only folders that are open for the time of the job, and their own permissions. */
  private readonly openedFolders = new Map<PathText, number>();
  /** What this job put there or found right, to tell two names that the drive takes for one. */
  private readonly ownInodes = new Map<bigint, PathText>();
  /** The drafts that have been ordered, and not settled. */
  private readonly drafts = new Map<PathText, string>();
  private draftCount = 0;
  private draftName?: DraftName;

  constructor(
    root: string,
    private readonly options: TargetOptions = {},
  ) {
    // No caller may have a backslash or a colon taken at its word on Windows.
    this.paths =
      options.paths ?? (sep === '/' ? undefined : new FittedPaths(new Map(), NAME_RULES.windows));
    this.foldersAbove = foldersToChange(root);
    this.root = attempt(`write to ${root}`, () => openRoot(root, options.dryRun));
    this.clearLeftovers('');
  }

  close(): void {
    for (const draft of this.drafts.values()) removeIfThere(draft);
    for (const [path, permissions] of [...this.openedFolders].reverse())
      this.setAttribute(() => fs.chmodSync(onDisk(this.locationOf(path)), permissions));
    this.draftName?.release();
  }

  /** Whether the drive has confirmed these files, and all the names that the job made. */
  flush(files: PathText[], pause: () => Promise<void>): Promise<boolean> {
    const locate = (path: PathText): string => this.locationOf(path);
    const folders = [...Array.from(this.realFolders, locate), ...this.foldersAbove];
    return flushRestored(files.map(locate), folders, pause);
  }

  locationOf(archived: PathText): string {
    const path = this.paths?.pathOf(archived) ?? archived;
    // The path is in normal form already, and `join` would take a tenth of this thread's time.
    return sep === '/' && path !== '' ? `${this.root}/${path}` : join(this.root, path);
  }

  /** What is at `path` now, once the folders above it are known to be real. */
  existing(path: PathText): fs.BigIntStats | undefined {
    this.makeFolder(parentOf(path));
    if (this.options.dryRun && this.isFresh(parentOf(path))) return undefined;
    return fs.lstatSync(onDisk(this.locationOf(path)), BIG);
  }

  /** Throws unless what is in the way of `path` may be replaced. */
  requireReplaceable(
    path: PathText,
    stats: fs.BigIntStats | undefined,
    obstacle = 'something else is in its place',
  ): void {
    if (!stats) return;
    const { archive, force, replaceOnly, dryRun } = this.options;
    const owner = this.ownInodes.get(stats.ino);
    if (owner !== undefined && stats.nlink === 1n)
      throw new Error(`on this drive its name is the same as ${owner}`);
    if (stats.ino === archive?.ino && stats.dev === archive.dev)
      throw new Error('the archive itself is in its place');
    if (stats.isDirectory()) throw new Error('a folder is in its place');
    if (dryRun) this.replaced.add(path);
    if (!force || replaceOnly?.has(path) === false) throw new LeftAlone(obstacle);
  }

  claim(path: PathText, stats = this.existing(path)): void {
    if (stats && this.options.force) this.ownInodes.set(stats.ino, path);
  }

  /** A private folder is private from the start, in case the job does not get to finish it. */
  makeFolder(path: PathText, entry?: Entry): void {
    if (this.realFolders.has(path)) return;
    const { permissions = OPEN_TO_ALL, ownership } = entry ? this.toRestore(entry) : {};
    const stats = this.existing(path);
    const location = onDisk(this.locationOf(path));
    if (stats?.isDirectory()) {
      this.openIfRestoredReadOnly(path, stats, permissions);
      this.clearLeftovers(path);
    } else {
      this.requireReplaceable(path, stats, `${path} is not a folder`);
      if (!this.options.dryRun) {
        if (stats) onceFree(() => fs.unlinkSync(location));
        if (stats) this.replaced.add(path);
        const mode = (permissions & OPEN_TO_ALL) | OPEN_TO_OWNER;
        fs.mkdirSync(location, ownership ? OPEN_TO_OWNER : mode);
        if (ownership) this.openToOthers(path, mode, ownership);
      }
      this.madeFolders.add(path);
    }
    this.realFolders.add(path);
  }

  /** A folder that was there before keeps its own permissions and time, unless selected and forced. */
  finishFolder(entry: Entry, selected: boolean): void {
    const { path, modifiedNs } = entry;
    const { force, dryRun } = this.options;
    if (dryRun) return;
    if (!this.madeFolders.has(path) && !(force && selected)) {
      if (selected && lacksBelongings(this.locationOf(path), this.toRestore(entry)))
        this.keptTheirOwners.push(path);
      return;
    }
    const location = onDisk(this.locationOf(path));
    this.setAttribute(() => fs.utimesSync(location, new Date(), secondsOf(modifiedNs)));
    const missed = restoreBelongings(
      this.locationOf(path),
      'folder',
      this.toRestore(entry),
      (mode) => this.setAttribute(() => fs.chmodSync(location, mode)),
    );
    this.noteMissed(path, missed);
  }

  /** A dry run may not try the drive, but can learn whether this user of Windows has the privilege. */
  canLink(): boolean {
    if (!this.options.dryRun) return canLinkAt(this.draftLocation(join(this.root, 'link')));
    return process.platform !== 'win32' || canLinkAt(join(tmpdir(), randomUUID()));
  }

  hasLink(path: PathText, target: PathText): boolean {
    try {
      return (
        !!this.existing(path)?.isSymbolicLink() && linkTargetAt(this.locationOf(path)) === target
      );
    } catch {
      // Making it says why its folder cannot be had.
      return false;
    }
  }

  makeLink(entry: Entry, target = entry.linkTarget ?? '', leadsTo?: Entry): void {
    const { path, modifiedNs } = entry;
    const location = onDisk(this.locationOf(path));
    if (!this.hasLink(path, target)) {
      if (this.options.dryRun) return this.requireReplaceable(path, this.existing(path));
      const draft = this.draftBeside(path);
      const toFolder = leadsTo && leadsTo.type === 'folder';
      this.replaceWith(path, draft, () => createLink(target, draft, toFolder));
      const missed = restoreBelongings(this.locationOf(path), 'link', this.toRestore(entry), () =>
        this.setAttribute(() => fs.lutimesSync(location, new Date(), secondsOf(modifiedNs))),
      );
      this.noteMissed(path, missed);
    }
  }

  /** Turns a restored file into a second name of an identical one. A drive that cannot keeps the copy. */
  joinNames(path: PathText, first: PathText): void {
    const draft = this.draftBeside(path);
    this.setAttribute(() => {
      fs.linkSync(onDisk(this.locationOf(first)), onDisk(draft));
      renameOver(draft, this.locationOf(path));
    });
    removeIfThere(draft);
  }

  /** Whether nothing but this job's own files can be in a folder. */
  isFresh(folder: PathText): boolean {
    return this.madeFolders.has(folder);
  }

  /** Another thread may name the file only where nothing is to be replaced. */
  draftFor(entry: Entry): DraftOrder {
    const { path, modifiedNs } = entry;
    const { permissions, ownership, extended } = this.toRestore(entry);
    const location = this.locationOf(path);
    const draft = this.draftLocation(location, ++this.draftCount);
    this.drafts.set(path, draft);
    return {
      draft,
      location: this.options.force ? undefined : location,
      permissions: permissions & ~SET_ID_BITS,
      modifiedSeconds: secondsOf(modifiedNs),
      ownership,
      extended,
    };
  }

  /** Gives a draft its name, unless it has it already. Without an outcome, there is no draft. */
  settleDraft(path: PathText, outcome?: DraftOutcome): void {
    const draft = this.drafts.get(path) ?? '';
    this.drafts.delete(path);
    if (outcome?.fault) throw Object.assign(new Error(), outcome.fault);
    if (outcome?.lacksAttributes) this.unsetAttributes++;
    this.noteMissed(path, outcome?.notRestored ?? []);
    if (outcome && !outcome.isNamed) this.replaceWith(path, draft);
  }

  /** Its owner, who could swap what is in it for links, and the list that it hands down come last. */
  private openToOthers(path: PathText, mode: number, ownership: Ownership): void {
    const location = this.locationOf(path);
    // Files whose own group is out of reach still get that of a project's folder.
    const inherited = fs.lstatSync(onDisk(location)).mode & SET_ID_BITS;
    restoreAccess(location, 'folder', mode, { ...ownership, defaultList: undefined }, (allowed) =>
      this.setAttribute(() => fs.chmodSync(onDisk(location), allowed | inherited)),
    );
  }

  private toRestore(entry: Entry): Pick<Entry, 'permissions' | 'ownership' | 'extended'> {
    if (!this.options.skipOwners) return entry;
    return { permissions: modeWithout(entry.ownership?.accessList, entry.permissions) };
  }

  private noteMissed(path: PathText, missed: string[]): void {
    for (const what of missed) {
      const paths = this.notRestored.get(what) ?? [];
      if (paths.push(path) === 1) this.notRestored.set(what, paths);
    }
  }

  /** An earlier restore may have made it read-only, as it is in the archive. */
  private openIfRestoredReadOnly(path: PathText, stats: fs.BigIntStats, permissions: number): void {
    const isAsArchived = (Number(stats.mode) & 0o7777) === permissions;
    const isOwn = Number(stats.uid) === process.getuid?.();
    const isOpen = (permissions & OPEN_TO_OWNER) === OPEN_TO_OWNER;
    if (this.options.dryRun || isOpen || !isAsArchived || !isOwn) return;
    this.setAttribute(() => {
      fs.chmodSync(onDisk(this.locationOf(path)), permissions | OPEN_TO_OWNER);
      this.openedFolders.set(path, permissions);
    });
  }

  private clearLeftovers(folder: PathText): void {
    const { dryRun, isShared, holds = () => false } = this.options;
    if (dryRun || isShared) return;
    clearStaleDrafts(this.locationOf(folder), (name) => holds(folder ? `${folder}/${name}` : name));
  }

  private draftLocation(location: string, number?: number): string {
    this.draftName ??= attempt(`write to ${this.root}`, () => new DraftName(this.root));
    return location.slice(0, location.lastIndexOf(sep) + 1) + this.draftName.name(number);
  }

  private draftBeside(path: PathText): string {
    return this.draftLocation(this.locationOf(path));
  }

  /** After a failure, nothing is left of the draft. */
  private replaceWith(path: PathText, draft: string, makeDraft?: () => void): void {
    let isMade = !makeDraft;
    try {
      const stats = this.existing(path);
      this.requireReplaceable(path, stats);
      makeDraft?.();
      isMade = true;
      renameOver(draft, this.locationOf(path));
      if (stats) this.replaced.add(path);
    } catch (error) {
      if (isMade) removeIfThere(draft);
      throw error;
    }
    if (this.options.force) this.claim(path);
  }

  private setAttribute(set: () => void): void {
    try {
      set();
    } catch {
      this.unsetAttributes++;
    }
  }
}
