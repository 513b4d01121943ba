// Recovers files, or sets of them, one after another, with the work on each shared among threads.
import type { Archive } from '../../archive/archive.js';
import type { FileEntry } from '../../archive/catalog/entry.js';
import { rebuildsOf, storedForm, type Form, type Rebuild } from '../../archive/catalog/wrapping.js';
import { sum } from '../../base/collections.js';
import { damage, onlyDamage } from '../../base/errors.js';
import { batchOf, inBatches } from '../../runtime/batcher.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import { WindowCutter, type SegmentWork } from '../../wrappers/window-cutter.js';
import type { Job } from '../job.js';
import { partOf, type DecodedFrame } from './decoded-frames.js';
import { FrameFeed } from './frame-feed.js';
import { FramesInStep, usesOf } from './frames-in-step.js';
import { WRONG_HASH, WRONG_REBUILT_HASH, framesForWorkers, type Recovery } from './recovery.js';
import { rebuildSegmentTask } from './stream-tasks.js';

/** Short extents are hashed and written together, up to this much. */
const RUN_BYTES = 2 * 1024 * 1024;
const RUN_EXTENTS = 256;

/** Some consecutive bytes of a file. They last until the next are asked for. */
type Runs = AsyncGenerator<Uint8Array[], void>;

/** Takes the bytes of one file. */
export interface FileOutput {
  /** It must be done with the parts when it resolves. */
  write?(parts: Uint8Array[]): Promise<void> | void;
  /** Called in every case, unless the job fails. */
  end(recovery: Recovery): void;
  /** Called in its place if the job fails. */
  abandon?(): void;
}

/** Passes runs on while they are hashed, and throws at their end unless they were right. */
async function* checked(runs: Runs, { size, sha256 }: Form, mismatch: string, job: Job): Runs {
  const hash = job.hashes.open(size);
  for await (const run of runs) {
    const hashed = hash.update(run);
    // Rejections are handled where it is awaited, below.
    hashed.catch(() => undefined);
    try {
      yield run;
    } finally {
      await hashed;
    }
  }
  if ((await hash.digest()) !== sha256) throw damage(mismatch);
}

class FileStream {
  private readonly feed: FrameFeed;
  private firstUse = 0;

  constructor(
    private readonly archive: Archive,
    sets: FileEntry[][],
    private readonly share: number,
    private readonly job: Job,
  ) {
    const uses = sets.flatMap((set) => [...usesOf(set)]);
    const width = (): number => this.width + Math.ceil(share * job.dispatcher.backlog);
    this.feed = new FrameFeed(framesForWorkers(archive, job), uses, width, job);
  }

  private get width(): number {
    return Math.ceil(this.share * this.job.threads) + 1;
  }

  /** Takes the sets in their order. */
  async recoverSet(set: FileEntry[], open: (entry: FileEntry) => FileOutput): Promise<void> {
    const inStep = set.length > 1 ? new FramesInStep(this.feed, set, this.firstUse) : undefined;
    const recoverOne = async (entry: FileEntry): Promise<void> => {
      const output = open(entry);
      const recovery = await this.recover(entry, output, inStep).catch((error: unknown) => {
        output.abandon?.();
        throw error;
      });
      output.end(recovery);
      await this.job.advance(0, 1);
    };
    // All must have ended before the feed is closed.
    const ends = await Promise.allSettled(
      set.map((entry) => recoverOne(entry).finally(() => inStep?.leave(entry))),
    );
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
    this.firstUse += sum(set, ({ content }) => content.extents.length);
  }

  close(): Promise<void> {
    return this.feed.close();
  }

  private async recover(
    entry: FileEntry,
    output: FileOutput,
    inStep?: FramesInStep,
  ): Promise<Recovery> {
    const { content } = entry;
    const recovery: Recovery = { entry, recoveryMs: 0 };
    const stored = inStep ? this.contentInStep(recovery, inStep) : this.contentOf(recovery);
    let runs = checked(stored, storedForm(content), WRONG_HASH, this.job);
    for (const rebuild of rebuildsOf(content)) {
      const { size, sha256 } = rebuild;
      runs = this.rebuilt(runs, rebuild, recovery);
      if (sha256 !== undefined)
        runs = checked(runs, { size, sha256 }, WRONG_REBUILT_HASH, this.job);
    }
    try {
      for await (const run of runs) await output.write?.(run);
    } catch (error) {
      recovery.damage = onlyDamage(error);
    }
    return recovery;
  }

  private async *contentInStep(recovery: Recovery, inStep: FramesInStep): Runs {
    const { entry } = recovery;
    for (const [round, extent] of entry.content.extents.entries()) {
      const { bytes, recoveryMs } = partOf(await inStep.frameFor(entry, round), extent);
      recovery.recoveryMs += recoveryMs;
      yield [bytes];
      await this.job.advance(bytes.length);
    }
  }

  private async *contentOf(recovery: Recovery): Runs {
    const { extents } = recovery.entry.content;
    let [run, bytes]: [Uint8Array[], number] = [[], 0];
    for (const [index, extent] of extents.entries()) {
      const use = this.firstUse + index;
      const part = partOf(await this.feed.frameFor(extent[0], use, use - run.length), extent);
      recovery.recoveryMs += part.recoveryMs;
      run.push(part.bytes);
      bytes += part.bytes.length;
      const isFull = bytes >= RUN_BYTES || run.length >= RUN_EXTENTS || this.feed.spentAt(use) > 1;
      if (!isFull && index < extents.length - 1) continue;
      yield run;
      await this.job.advance(bytes);
      [run, bytes] = [[], 0];
    }
  }

  private async *rebuilt(
    content: Runs,
    { wrapper, recipe, size }: Rebuild,
    recovery: Recovery,
  ): Runs {
    const cutter = new WindowCutter(wrapperNamed(wrapper), this.archive.source(recipe), size);
    async function* segments(): AsyncGenerator<SegmentWork> {
      for await (const run of content) for (const part of run) yield* cutter.cut(part);
      yield* cutter.finish();
    }
    const rebuild = (batch: SegmentWork[]): Promise<DecodedFrame[]> =>
      this.job.pool.run(
        batchOf(rebuildSegmentTask),
        batch.map((work) => ({ ...work, wrapper })),
      );
    const batches = inBatches(segments(), (work) => work.window.length + work.recipe.rebuiltBytes);
    for await (const parts of mapInOrder(batches, this.width, rebuild)) {
      recovery.recoveryMs += sum(parts, ({ recoveryMs }) => recoveryMs);
      yield parts.map(({ bytes }) => bytes);
    }
  }
}

/** Recovers the sets in the order given, the files of each side by side, keeping this share of the threads and cards busy. */
export async function streamInOrder(
  archive: Archive,
  sets: FileEntry[][],
  job: Job,
  open: (entry: FileEntry) => FileOutput,
  share = 1,
): Promise<void> {
  const stream = new FileStream(archive, sets, share, job);
  try {
    for (const set of sets) await stream.recoverSet(set, open);
  } finally {
    await stream.close();
  }
}
