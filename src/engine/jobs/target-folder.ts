import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Entry } from '../archive/entry.js';
import { writeAt } from '../archive/storage.js';
import { attempt } from '../errors.js';
import { realPath } from '../layout/disk-probe.js';
import { onDisk, parentOf, pathBytes, pathText } from '../path-text.js';
import type { PathText } from '../reports.js';

/** An archive from a stranger must not make a program run as its new owner. */
const SET_ID_BITS = 0o6000;
const OPEN_TO_ALL = 0o777;
const OPEN_TO_OWNER = 0o700;
const NOT_A_WINDOWS_NAME = /[\\:]|[. ](\/|$)/;
const BIG = { bigint: true, throwIfNoEntry: false } as const;

function secondsOf(modifiedNs: bigint): string {
  // The system cuts to microseconds, toward zero; the half keeps rounding from losing one.
  const microseconds = Number(modifiedNs / 1000n) + (modifiedNs < 0n ? -0.5 : 0.5);
  // As text, for Node takes a negative number to mean now.
  return String(microseconds / 1e6);
}

/** A file under a temporary name, which gets its own once it is known to be right. */
export interface DraftFile {
  write(bytes: Uint8Array): void;
  keep(): void;
  discard(): void;
}

/** The folder that files are restored into. Nothing is written through a link, or outside it. */
export class TargetFolder {
  /** Attributes that the drive would not take. */
  unsetAttributes = 0;
  private readonly root: string;
  private readonly realFolders = new Set<PathText>(['']);
  private readonly madeFolders = new Set<PathText>();
  /** What this job put there or found right, to tell two names that the drive takes for one. */
  private readonly ownInodes = new Map<bigint, PathText>();
  private readonly draftName = `.coldframe-${randomBytes(6).toString('hex')}.partial`;

  constructor(
    root: string,
    private readonly force: boolean,
    private readonly archive?: fs.BigIntStats,
  ) {
    this.root = attempt(`write to ${root}`, () => {
      fs.mkdirSync(onDisk(root), { recursive: true });
      fs.accessSync(onDisk(root), fs.constants.W_OK);
      return realPath(root);
    });
  }

  locationOf(path: PathText): string {
    if (process.platform === 'win32' && NOT_A_WINDOWS_NAME.test(path)) {
      throw new Error('Windows does not allow its name');
    }
    return join(this.root, path);
  }

  /** What is at `path` now, once the folders above it are known to be real. */
  existing(path: PathText): fs.BigIntStats | undefined {
    this.makeFolder(parentOf(path));
    return fs.lstatSync(onDisk(this.locationOf(path)), BIG);
  }

  /** Throws unless what is in the way of `path` may be replaced. */
  requireReplaceable(path: PathText, stats: fs.BigIntStats | undefined): void {
    if (!stats) return;
    const owner = this.ownInodes.get(stats.ino);
    if (owner !== undefined && stats.nlink === 1n)
      throw new Error(`on this drive its name is the same as ${owner}`);
    if (stats.ino === this.archive?.ino && stats.dev === this.archive.dev)
      throw new Error('the archive itself is in its place');
    if (stats.isDirectory()) throw new Error('a folder is in its place');
    if (!this.force) throw new Error('something else is in its place; --force replaces it');
  }

  claim(path: PathText, stats = this.existing(path)): void {
    if (stats && this.force) this.ownInodes.set(stats.ino, path);
  }

  /** A private folder is private from the start, in case the job does not get to finish it. */
  makeFolder(path: PathText, permissions = OPEN_TO_ALL): void {
    if (this.realFolders.has(path)) return;
    const stats = this.existing(path);
    if (!stats?.isDirectory()) {
      if (stats && !this.force) throw new Error(`${path} is not a folder; --force replaces it`);
      this.requireReplaceable(path, stats);
      if (stats) fs.unlinkSync(onDisk(this.locationOf(path)));
      fs.mkdirSync(onDisk(this.locationOf(path)), (permissions & OPEN_TO_ALL) | OPEN_TO_OWNER);
      this.madeFolders.add(path);
    }
    this.realFolders.add(path);
  }

  /** A folder that was there before keeps its own permissions and time, unless forced. */
  finishFolder({ path, permissions, modifiedNs }: Entry): void {
    if (!this.madeFolders.has(path) && !this.force) return;
    const location = onDisk(this.locationOf(path));
    this.setAttribute(() => fs.utimesSync(location, new Date(), secondsOf(modifiedNs)));
    this.setAttribute(() => fs.chmodSync(location, permissions));
  }

  makeLink({ path, linkTarget = '', modifiedNs }: Entry): void {
    const stats = this.existing(path);
    const location = onDisk(this.locationOf(path));
    if (!stats?.isSymbolicLink() || pathText(fs.readlinkSync(location, 'buffer')) !== linkTarget) {
      this.viaDraft(path, (draft) => fs.symlinkSync(pathBytes(linkTarget), draft));
      this.setAttribute(() => fs.lutimesSync(location, new Date(), secondsOf(modifiedNs)));
    }
  }

  /** Turns a restored file into a second name of an identical one. A drive that cannot keeps the copy. */
  joinNames(path: PathText, first: PathText): void {
    const draft = this.draftBeside(path);
    this.setAttribute(() => {
      fs.linkSync(onDisk(this.locationOf(first)), draft);
      fs.renameSync(draft, onDisk(this.locationOf(path)));
    });
    fs.rmSync(draft, { force: true });
  }

  draftFile({ path, permissions, modifiedNs }: Entry): DraftFile {
    const draft = this.draftBeside(path);
    let descriptor: number | undefined = fs.openSync(draft, 'wx', 0o600);
    const file = descriptor;
    let length = 0;
    const close = (): void => {
      if (descriptor === undefined) return;
      descriptor = undefined;
      fs.closeSync(file);
    };
    return {
      write: (bytes) => writeAt(file, bytes, (length += bytes.length) - bytes.length),
      keep: () => {
        this.setAttribute(() => fs.fchmodSync(file, permissions & ~SET_ID_BITS));
        this.setAttribute(() => fs.futimesSync(file, new Date(), secondsOf(modifiedNs)));
        close();
        this.viaDraft(path, () => undefined);
      },
      discard() {
        close();
        fs.rmSync(draft, { force: true });
      },
    };
  }

  private draftBeside(path: PathText): string | Buffer {
    return onDisk(join(dirname(this.locationOf(path)), this.draftName));
  }

  private viaDraft(path: PathText, make: (draft: string | Buffer) => void): void {
    this.requireReplaceable(path, this.existing(path));
    const draft = this.draftBeside(path);
    make(draft);
    fs.renameSync(draft, onDisk(this.locationOf(path)));
    if (this.force) this.claim(path);
  }

  private setAttribute(set: () => void): void {
    try {
      set();
    } catch {
      this.unsetAttributes++;
    }
  }
}
