import type { Encryption } from '../../archive/keys/encryption.js';
import type { KeyFileNote, Keyring } from '../../archive/keys/keyring.js';
import { ColdframeError, causeOf, damage } from '../../base/errors.js';
import type { DeviceReport } from '../../reports.js';
import { ORDER, type JobFolder, type StepError } from './job-folder.js';
import { unlockJobFolder } from './job-key.js';

export interface Amount {
  bytes: number;
  files: number;
}

/** What a job was asked to do. */
export interface Request<Options = object> {
  /** The sources of a `pack`, or the folder that `extract` restores into. */
  places: string[];
  /** Without those that each task has for itself. */
  options: Options;
}

export interface Order<Plan = unknown, Options = object> extends Request<Options> {
  /** The set and the target as they were typed, for the report. */
  typed: string[];
  shares: Amount[];
  plan: Plan;
  /** Only the plan is given the user's own key files, but every step must know where they lie. */
  keyFiles?: KeyFileNote[];
  /** In milliseconds since 1970. */
  startedAt: number;
  planMs: number;
}

export interface DoneShare<Result = unknown> extends DeviceReport {
  result: Result;
  threads: number;
  elapsedMs: number;
}

/** A job's folder, with the key to the notes that may hold names. */
export class OpenJob<Plan = unknown, Options = object> {
  readonly encryption?: Encryption;
  readonly order: Order<Plan, Options>;

  constructor(
    readonly folder: JobFolder,
    readonly keyring: Keyring,
  ) {
    this.encryption = unlockJobFolder(folder, keyring);
    this.order = this.require(ORDER);
    if (this.encryption) keyring.noteFiles(this.order.keyFiles ?? [], this.encryption);
  }

  get<Value>(name: string): Value | undefined {
    return this.folder.get<Value>(name, this.encryption?.key);
  }

  require<Value>(name: string): Value {
    const value = this.get<Value>(name);
    if (value === undefined) throw damage(`${this.folder.pathOf(name)} is missing.`);
    return value;
  }

  put(name: string, value: unknown): Promise<void> {
    return this.folder.put(name, value, this.encryption?.key);
  }

  settle(name: string, value: unknown): Promise<void> {
    return this.folder.settle(name, value, this.encryption?.key);
  }

  /** Keeps an error for whoever asks later. With `silent`, what it returns in its place holds no name. */
  async failure(step: number | 'finish', error: unknown, silent = false): Promise<ColdframeError> {
    const ours =
      error instanceof ColdframeError
        ? error
        : new ColdframeError('failed', `${causeOf(error)}.`, { cause: error });
    const { kind, message } = ours;
    const isKept = await this.put(`error-${step}`, { kind, message } satisfies StepError).then(
      () => true,
      () => false,
    );
    if (!silent || !this.encryption || kind === 'cancelled') return ours;
    const what = step === 'finish' ? 'Finishing' : `Share ${step}`;
    const why = isKept ? '"coldframe status" says why' : "The job's folder cannot be written";
    return new ColdframeError(kind, `${what} failed. ${why}.`);
  }
}
