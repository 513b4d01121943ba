import type { KeyOptions } from '../archive/keys/key-options.js';
import { keyringOf, type Keyring } from '../archive/keys/keyring.js';
import { checkOptions, type OptionTable } from '../base/option.js';
import type { CodingOptions, JobOptions, PackOptions } from '../options.js';
import { Batcher } from '../runtime/batcher.js';
import { memoryBudget } from '../runtime/memory-budget.js';
import { Runtime } from '../runtime/runtime.js';
import { Dispatcher } from './gpu/dispatcher.js';

/** One run of a command: its options, and the devices that it works on. */
export class Job extends Runtime {
  readonly dispatcher: Dispatcher;
  readonly batcher = new Batcher(this.pool);
  private ownKeyring?: Keyring;

  constructor(
    readonly options: CodingOptions &
      KeyOptions &
      Pick<PackOptions, 'skipOwners'> & { grammarMemory?: number },
  ) {
    super(memoryBudget(options.threads, options.memory), options);
    this.dispatcher = new Dispatcher(this, options);
  }

  /** A job that opens an archive more than once does so with this. */
  get keyring(): Keyring {
    return (this.ownKeyring ??= keyringOf(this.options));
  }

  /** A budget that is given goes whole to the next stage, so it leaves nothing for cards. */
  override makeRoom(): Promise<void> {
    if (this.options.memory !== undefined) this.dispatcher.retire();
    return super.makeRoom();
  }

  override async close(): Promise<void> {
    this.dispatcher.close();
    await super.close();
  }
}

/** Checks the options against the command's table, and runs its work as a job. */
export async function runJob<T>(
  table: OptionTable,
  options: JobOptions,
  work: (job: Job) => Promise<T>,
): Promise<T> {
  checkOptions(table, options);
  const job = new Job(options);
  try {
    await job.dispatcher.prepare();
    return await work(job);
  } finally {
    await job.close();
  }
}
