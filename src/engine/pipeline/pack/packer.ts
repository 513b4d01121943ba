import type { FileEntry } from '../../archive/catalog/entry.js';
import { addTo, sum } from '../../base/collections.js';
import type { Codec } from '../../codecs/codec.js';
import type { Coder, FileSink } from '../../codecs/coder.js';
import type { FileReport, Omission } from '../../reports.js';
import { isReproducible } from '../commit-time.js';
import { bytesOf, collectionCodecOf, piecesOf, type PlannedFile } from '../plan/planned-file.js';
import type { Planner } from '../plan/planner.js';
import { ChangedInput, UnreadableInput, orUnreadable } from '../read/input-errors.js';
import {
  isLong,
  readFiles,
  type ReadProgress,
  type ReadOrder,
  type ReadOutcome,
} from '../read/read-files.js';
import type { FilePart } from '../read/tasks.js';
import { CHANGED, storedWhole } from '../unwrap/refusal.js';
import { codeInOrder, stepsOfBlocks, type WriteStep } from './code-in-order.js';
import { openCoder, type CoderSetup } from './coders.js';
import { Duplicates } from './duplicates.js';
import { NO_EFFORT, effortFor } from './effort.js';
import { PackedFile } from './packed-file.js';

const READ_ATTEMPTS = 3;
/** With at most this many threads, the job's thread itself reads for a coder that has its own threads. */
const THREADS_FED_BY_ONE = 2;

export interface PackerSetup extends CoderSetup {
  planner: Planner;
  /** Contents that the archive holds and that were checked in this job, by SHA-256. */
  held?: Map<string, FileEntry>;
  onFile?: (file: FileReport) => void;
  /** Called once all of a file's frames have been appended, at the same point on any thread count. */
  onPlaced?: (file: PackedFile) => void;
}

export interface PackedFiles {
  files: PackedFile[];
  omitted: Omission[];
  measures: Record<string, number>;
}

interface Attempt {
  plan: PlannedFile;
  /** How many readings have found the file changing. */
  failures: number;
  /** It was hashed as a suspected duplicate, and is none. */
  isUnique?: boolean;
}

/** One reading of a file. Without a sink, it is only hashed. */
interface FileReading extends ReadOrder {
  attempt: Attempt;
  file: PackedFile;
  sink?: FileSink<unknown>;
  /** Of a long file, the first frame that is its own. */
  firstFrame: number;
}

const nothingPacked = (): PackedFiles => ({ files: [], omitted: [], measures: {} });

/** Has files read in order, leaves out duplicates, and hands the rest to their coders. */
export class Packer {
  private result = nothingPacked();
  /** The files that must be read once more, after all the others. */
  private again: Attempt[] = [];
  private effort = NO_EFFORT;
  private readonly coders = new Map<Codec | undefined, Coder>();
  private readonly omitsTimes = isReproducible();
  private readonly duplicates: Duplicates;

  constructor(private readonly setup: PackerSetup) {
    this.duplicates = new Duplicates(setup.held);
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
    const result = (this.result = nothingPacked());
    this.effort = this.setup.effort?.() ?? effortFor(plans);
    this.setup.job.begin('packing', bytesOf(plans), plans.length);
    // Empty files need no frame, so even the shortest cut-off copy can list them.
    const hasBytes = ({ input }: PlannedFile): number => Number(input.size > 0);
    this.again = plans
      .toSorted((a, b) => hasBytes(a) - hasBytes(b))
      .map((plan) => ({ plan, failures: 0 }));
    while (this.again.length > 0) {
      const byCodec = new Map<Codec | undefined, Attempt[]>([[undefined, []]]);
      for (const one of this.again.splice(0)) addTo(byCodec, collectionCodecOf(one.plan), one);
      for (const [codec, attempts] of byCodec) {
        if (attempts.length > 0) await this.packWith(codec, attempts);
      }
    }
    return result;
  }

  async close(): Promise<void> {
    // Each file holds the packer, which would keep all the others alive.
    this.duplicates.clear();
    this.result = nothingPacked();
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
    await job.dispatcher.prepareFor(new Set(attempts.map(({ plan }) => plan.mode)));
    const coder =
      this.coders.get(codec) ??
      (await openCoder(codec, { ...this.setup, effort: () => this.effort }));
    this.coders.set(codec, coder);
    await codeInOrder(coder, this.stepsOf(this.readingsOf(attempts, coder)), output, job);
    Object.assign(this.result.measures, coder.measures?.());
  }

  private *readingsOf(attempts: Attempt[], coder: Coder): Generator<FileReading> {
    for (const attempt of attempts) {
      const { plan } = attempt;
      const { input } = plan;
      const file = new PackedFile(plan, this.announce, this.omitsTimes);
      const isSuspect =
        isLong(input) && !attempt.isUnique && !attempt.failures && this.duplicates.suspects(plan);
      const sink = isSuspect ? undefined : coder.open(file, isLong(input) ? input.size : undefined);
      yield { input, parts: sink && partsOf(plan, sink), attempt, file, sink, firstFrame: 0 };
    }
  }

  private async *stepsOf(readings: Iterable<FileReading>): AsyncGenerator<WriteStep<unknown>[]> {
    const { job } = this.setup;
    for await (const reads of readFiles(readings, job)) {
      const taken = this.result.files.length + this.result.omitted.length;
      yield reads.flatMap((read) => this.stepsOfProgress(read));
      const done = this.result.files.length + this.result.omitted.length - taken;
      await job.advance(
        sum(reads, ({ bytes }) => bytes),
        done,
      );
    }
  }

  private stepsOfProgress(read: ReadProgress<FileReading>): WriteStep<unknown>[] {
    const { order: reading, isFirst, checksums, outcome } = read;
    const { sink, input, file } = reading;
    const isKept = outcome === undefined || this.judge(reading, outcome);
    const confirm = file.sha256 === undefined ? [] : [{ action: () => file.confirm() }];
    if (!sink) return confirm;

    const steps = isFirst ? stepsOfBlocks(sink.start()) : [];
    if (isFirst && isLong(input))
      steps.push({ action: () => (reading.firstFrame = this.setup.output.nextFrame) });
    if (!isKept) {
      steps.push(...stepsOfBlocks(sink.discard()));
      if (isLong(input)) steps.push({ rewindTo: () => this.requireUnusedFrom(reading.firstFrame) });
      return [...steps, ...confirm];
    }
    for (const checksum of checksums) steps.push(...stepsOfBlocks(sink.take(checksum)));
    return outcome ? [...steps, ...stepsOfBlocks(sink.keep()), ...confirm] : steps;
  }

  /** Frames that are taken back get other bytes under the same numbers, so no file may use them. */
  private requireUnusedFrom(frame: number): number {
    const user = this.result.files.find((file) => file.usesFramesFrom(frame));
    if (user) throw new Error(`frames of ${user.path} were about to be taken back`);
    return frame;
  }

  /** Decides what becomes of a file whose reading has ended, and says whether to keep its bytes. */
  private judge({ attempt, file, sink, input }: FileReading, outcome: ReadOutcome): boolean {
    const expected = attempt.plan.unwrapped?.sha256;
    if (outcome instanceof UnreadableInput || outcome !== (expected ?? outcome)) {
      this.retryOrOmit(attempt, outcome instanceof UnreadableInput ? outcome : new ChangedInput());
      return false;
    }
    const original = input.size > 0 ? this.duplicates.originalOf(outcome) : undefined;
    if (!original && !sink) {
      this.again.push({ ...attempt, isUnique: true });
      return false;
    }
    file.accept(outcome, original);
    if (!original) this.duplicates.add(outcome, file);
    this.result.files.push(file);
    return !original;
  }

  private retryOrOmit({ plan, failures }: Attempt, fault: UnreadableInput): void {
    // A file that changes no longer fits its recipes, so it is tried again whole.
    const { unwrapped } = plan;
    const input = unwrapped?.file ?? plan.input;
    if (fault instanceof ChangedInput && failures + 1 < READ_ATTEMPTS) {
      const renewed = orUnreadable(() => input.renewed?.() ?? input);
      if (renewed instanceof UnreadableInput) fault = renewed;
      else {
        const whole = this.setup.planner.planOne(renewed);
        const next = unwrapped ? storedWhole(whole, CHANGED) : whole;
        return void this.again.push({ plan: next, failures: failures + 1 });
      }
    }
    this.result.omitted.push({ path: input.attributes.path, reason: fault.message, missing: true });
  }

  private readonly announce = (file: PackedFile): void => {
    this.setup.onFile?.(file.report());
    this.setup.onPlaced?.(file);
  };
}

function* partsOf(plan: PlannedFile, sink: FileSink<unknown>): Generator<FilePart> {
  for (const piece of piecesOf(plan)) yield { offset: piece.offset, buffer: sink.reserve(piece) };
}
