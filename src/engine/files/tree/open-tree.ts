import type { Archive } from '../../archive/archive.js';
import { openArchive } from '../../archive/open-archive.js';
import { checkOptions, type OptionsOf } from '../../base/option.js';
import { JOB_OPTIONS, OPEN_OPTIONS } from '../../options.js';
import { memoryBudget } from '../../runtime/memory-budget.js';
import { Runtime } from '../../runtime/runtime.js';
import { Contents } from './contents.js';
import { Decoder } from './decoder.js';
import { Nodes } from './nodes.js';

export const TREE_OPTIONS = {
  ...OPEN_OPTIONS,
  threads: JOB_OPTIONS.threads,
  memory: JOB_OPTIONS.memory,
};
export type TreeOptions = OptionsOf<typeof TREE_OPTIONS>;

/** An open archive with the threads that decode it: what the API's tree and a mount both read. */
export class OpenTree {
  readonly nodes: Nodes;
  readonly decoder: Decoder;
  readonly contents: Contents;
  private readonly runtime: Runtime;
  private closing?: Promise<void>;

  private constructor(
    readonly archive: Archive,
    { threads, memory }: TreeOptions,
  ) {
    this.runtime = new Runtime(memoryBudget(threads, memory), {});
    this.nodes = new Nodes(archive.catalog);
    this.decoder = new Decoder(archive, this.runtime);
    this.contents = new Contents(archive, this.nodes, this.decoder);
  }

  static async open(path: string, options: TreeOptions): Promise<OpenTree> {
    checkOptions(TREE_OPTIONS, options);
    return new OpenTree(openArchive(path, options), options);
  }

  close(): Promise<void> {
    return (this.closing ??= this.decoder
      .close()
      .then(() => this.runtime.close())
      .finally(() => this.archive.close()));
  }
}
