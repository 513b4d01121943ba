// What the steps of a job keep between them. It lies outside the set, and outlasts the job.
import * as fs from 'node:fs';
import { NoteFolder } from '../../archive/set/note-folder.js';
import { ColdframeError, attempt, type ErrorKind } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import type { JobCommand } from '../../reports.js';
import { namesInFolder } from '../../store/disk.js';
import { confirmed } from '../../store/storage.js';

/** These hold no name from within the set, and so are never encrypted. */
export const [RECORD, ENDING, WRAPPED_KEY, SUBMISSION] = ['job', 'ended', 'wrapped-key', 'slurm'];
export const [ORDER, REPORT, FINISH] = ['order', 'report', 'finish'];

/** What there may be of each share. `done` is written last. */
export type ShareNote = 'done' | 'entries' | 'error' | 'progress';

const OWN_NAME =
  /^(?:job|ended|wrapped-key|slurm|order|report|finish|(?:done|entries|error|progress|share|task)-(?:\d+|finish))(?:\.(?:lock|log|[0-9a-f]{12}\.draft))?$/;
/** What a plan that was killed may leave, or a task that has outlived its job. */
const LITTER = /^(?:share-\d+|finish)\.lock$|\.[0-9a-f]{12}\.draft$|^\./;

export interface JobRecord {
  id: string;
  command: JobCommand;
  /** Absolute, like every path that a job keeps. */
  set: string;
  shares: number;
  /** Those of an encrypted set, in base64, and where the job's own key lies. */
  keys?: string[];
  keyFile?: string;
  /** Of a `pack`: the id of its work in the set. */
  workId?: string;
  /** Of an encrypted `pack`: tells whoever has no key whether it is for the same sources. */
  placesMark?: string;
}

export interface Ending {
  /** For whoever has no key to the report. */
  exitCode?: number;
}

export interface StepError {
  kind: ErrorKind;
  message: string;
}

export class JobFolder extends NoteFolder {
  private known?: JobRecord;

  get isPlanned(): boolean {
    return this.has(RECORD);
  }

  get record(): JobRecord {
    const record = (this.known ??= this.get<JobRecord>(RECORD));
    if (record) return record;
    throw new ColdframeError('failed', `${this.path} is not the folder of a planned job.`);
  }

  get ending(): Ending | undefined {
    return this.get<Ending>(ENDING);
  }

  /** False once the job has been discarded, whatever has been planned here since. */
  get isCurrent(): boolean {
    return !this.known || this.get<JobRecord>(RECORD)?.id === this.known.id;
  }

  requireCurrent(): void {
    if (!this.isCurrent)
      throw new ColdframeError('failed', `The job in ${this.path} has been discarded meanwhile.`);
  }

  /** A task that outlives its job must leave nothing that the next one would take for its own. */
  override async put(name: string, value: unknown, key?: Uint8Array): Promise<void> {
    this.requireCurrent();
    await super.put(name, value, key);
  }

  /** They count from 1. */
  get shareNumbers(): number[] {
    return Array.from({ length: this.record.shares }, (_, at) => at + 1);
  }

  /** From one listing, which also makes a network drive drop what it has cached of the folder. */
  sharesWith(note: ShareNote): Set<number> {
    const names = new Set(this.names());
    return new Set(this.shareNumbers.filter((share) => names.has(`${note}-${share}`)));
  }

  sharesLeft(): number[] {
    const done = this.sharesWith('done');
    return this.shareNumbers.filter((share) => !done.has(share));
  }

  /** Stores a note, with its name, after all that came before it. */
  async settle(name: string, value: unknown, key?: Uint8Array): Promise<void> {
    await confirmed(this.storage.syncFolder(this.path));
    await this.put(name, value, key);
    await confirmed(this.storage.syncFolder(this.path));
  }

  drop(name: string): void {
    fs.rmSync(onDisk(this.pathOf(name)), { force: true });
  }

  /** Makes it, for its owner alone. A folder that holds anything else is refused. */
  make(): void {
    attempt(`write ${this.path}`, () =>
      fs.mkdirSync(onDisk(this.path), { recursive: true, mode: 0o700 }),
    );
    const foreign = this.names().find(
      (name) => !LITTER.test(name) && !(name === ORDER && this.isNote(name)),
    );
    if (foreign !== undefined && !this.isPlanned) {
      const message = `${this.path} holds ${foreign}, so it is not the folder of a job. Choose another with --job-folder.`;
      throw new ColdframeError('failed', message);
    }
  }

  /** Deletes what a job wrote. Its record goes last, so that this can be done again after a crash. */
  clear(): void {
    const own = this.names().filter((name) => OWN_NAME.test(name) && name !== RECORD);
    for (const name of [...own, RECORD]) this.drop(name);
    this.known = undefined;
  }

  removeIfEmpty(): void {
    const isFolder = fs.lstatSync(onDisk(this.path), { throwIfNoEntry: false })?.isDirectory();
    if (isFolder && this.names().length === 0) fs.rmdirSync(onDisk(this.path));
  }

  private names(): string[] {
    return attempt(`read ${this.path}`, () => namesInFolder(this.path));
  }
}
