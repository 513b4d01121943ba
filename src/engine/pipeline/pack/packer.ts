import type { FileEntry } from '../../archive/catalog/entry.js';
import { addTo, sum } from '../../base/collections.js';
import type { Codec } from '../../codecs/codec.js';
import type { Coder, FileSink } from '../../codecs/coder.js';
import type { FileReport } from '../../reports.js';
import { isReproducible } from '../commit-time.js';
import { bytesOf, collectionCodecOf, piecesOf, type PlannedFile } from '../plan/planned-file.js';
import type { Planner } from '../plan/planner.js';
import { isLong, readFiles, type ReadProgress, type ReadOrder } from '../read/read-files.js';
import type { FilePart } from '../read/tasks.js';
import { codeInOrder, stepsOfBlocks, type WriteStep } from './code-in-order.js';
import { openCoder, type CoderSetup } from './coders.js';
import { NO_EFFORT, effortFor } from './effort.js';
import { sortOutMates, stepsInStep } from './in-step.js';
import { Ledger, confirmationOf, type Attempt, type PackedFiles } from './ledger.js';
import type { PackedFile } from './packed-file.js';

/** With at most this many threads, the job's thread itself reads for a coder that has its own threads. */
const THREADS_FED_BY_ONE = 2;

export interface PackerSetup extends CoderSetup {
  planner: Planner;
  /** Contents that the archive holds and that were checked in this job, by SHA-256. */
  held?: Map<string, FileEntry>;
  /** Whether the archive is to hold nothing from a clock. By default, as the environment says. */
  omitsTimes?: boolean;
  onFile?: (file: FileReport) => void;
  /** Called once all of a file's frames have been appended, at the same point on any thread count. */
  onPlaced?: (file: PackedFile) => void;
}

/** One reading of a file. Without a sink, it is only hashed. */
interface FileReading extends ReadOrder {
  attempt: Attempt;
  file: PackedFile;
  sink?: FileSink<unknown>;
  /** Of a long file, the first frame that is its own. */
  firstFrame: number;
}

/** Has files read in order, leaves out duplicates, and hands the rest to their coders. */
export class Packer {
  private effort = NO_EFFORT;
  private readonly coders = new Map<Codec | undefined, Coder>();
  private readonly ledger: Ledger;

  constructor(private readonly setup: PackerSetup) {
    const announce = (file: PackedFile): void => {
      setup.onFile?.(file.report());
      setup.onPlaced?.(file);
    };
    this.ledger = new Ledger(
      setup.planner,
      setup.held,
      announce,
      setup.omitsTimes ?? isReproducible(),
    );
  }

  async pack(plans: PlannedFile[]): Promise<PackedFiles> {
    try {
      return await this.packBatch(plans);
    } finally {
      await this.close();
    }
  }

  /** A coder keeps what it has learnt from one batch to the next, until `close`. */
  async packBatch(plans: PlannedFile[]): Promise<PackedFiles> {
    const { ledger } = this;
    this.effort = this.setup.effort?.() ?? effortFor(plans);
    this.setup.job.begin('packing', bytesOf(plans), plans.length);
    // Empty files need no frame, so even the shortest cut-off copy can list them.
    const hasBytes = ({ input }: PlannedFile): number => Number(input.size > 0);
    const result = ledger.startBatch(plans.toSorted((a, b) => hasBytes(a) - hasBytes(b)));
    while (ledger.again.length > 0) {
      const byCodec = new Map<Codec | undefined, Attempt[]>([[undefined, []]]);
      for (const one of ledger.again.splice(0)) addTo(byCodec, collectionCodecOf(one.plan), one);
      for (const [codec, attempts] of byCodec) {
        if (attempts.length > 0) await this.packWith(codec, attempts);
      }
    }
    return result;
  }

  async close(): Promise<void> {
    this.ledger.clear();
    for (const coder of this.coders.values()) await coder.close?.();
  }

  private async packWith(codec: Codec | undefined, attempts: Attempt[]): Promise<void> {
    const { job, output } = this.setup;
    if (codec) await job.makeRoom();
    if (!codec || job.threads > THREADS_FED_BY_ONE)
      job.pool.expect(
        sum(attempts, ({ plan }) => plan.input.size),
        attempts.length,
      );
    const coder =
      this.coders.get(codec) ??
      (await openCoder(codec, { ...this.setup, effort: () => this.effort }));
    this.coders.set(codec, coder);
    const { alone, sets } = sortOutMates(attempts);
    await job.dispatcher.measure(async () => {
      await codeInOrder(coder, this.stepsOf(this.readingsOf(alone, coder)), output, job);
      if (sets.length > 0) await codeInOrder(coder, this.stepsOfMates(sets, coder), output, job);
    });
    Object.assign(this.ledger.result.measures, coder.measures?.());
  }

  private *readingsOf(attempts: Attempt[], coder: Coder): Generator<FileReading> {
    for (const attempt of attempts) {
      const reading = this.hashingOf(attempt);
      const { input, file } = reading;
      if (!isLong(input) || !this.ledger.suspects(attempt)) {
        reading.sink = coder.open(file, isLong(input) ? input.size : undefined);
        reading.parts = partsOf(attempt.plan, reading.sink);
      }
      yield reading;
    }
  }

  private hashingOf(attempt: Attempt): FileReading {
    return {
      input: attempt.plan.input,
      attempt,
      file: this.ledger.fileFor(attempt),
      firstFrame: 0,
    };
  }

  private async *stepsOfMates(
    sets: Attempt[][],
    coder: Coder,
  ): AsyncGenerator<WriteStep<unknown>[]> {
    for (const set of sets) {
      const suspects = set.filter((attempt) => this.ledger.suspects(attempt));
      yield* suspects.length > 0
        ? this.stepsOf(set.map((attempt) => this.hashingOf(attempt)))
        : stepsInStep(set, coder, this.ledger, this.setup);
    }
  }

  private async *stepsOf(readings: Iterable<FileReading>): AsyncGenerator<WriteStep<unknown>[]> {
    const { job } = this.setup;
    for await (const reads of readFiles(readings, job)) {
      const taken = this.ledger.filesDone;
      yield reads.flatMap((read) => this.stepsOfProgress(read));
      const done = this.ledger.filesDone - taken;
      await job.advance(
        sum(reads, ({ bytes }) => bytes),
        done,
      );
    }
  }

  private stepsOfProgress(read: ReadProgress<FileReading>): WriteStep<unknown>[] {
    const { order: reading, isFirst, checksums, outcome } = read;
    const { sink, input, file, attempt } = reading;
    const isKept = outcome === undefined || this.ledger.judge(attempt, file, outcome, !!sink);
    const confirm = confirmationOf(file);
    if (!sink) return confirm;

    const steps = isFirst ? stepsOfBlocks(sink.start()) : [];
    if (isFirst && isLong(input))
      steps.push({ action: () => (reading.firstFrame = this.setup.output.nextFrame) });
    if (!isKept) {
      steps.push(...stepsOfBlocks(sink.discard()));
      if (isLong(input))
        steps.push({ rewindTo: () => this.ledger.requireUnusedFrom(reading.firstFrame) });
      return [...steps, ...confirm];
    }
    for (const checksum of checksums) steps.push(...stepsOfBlocks(sink.take(checksum)));
    return outcome ? [...steps, ...stepsOfBlocks(sink.keep()), ...confirm] : steps;
  }
}

function* partsOf(plan: PlannedFile, sink: FileSink<unknown>): Generator<FilePart> {
  for (const piece of piecesOf(plan)) yield { offset: piece.offset, buffer: sink.reserve(piece) };
}
