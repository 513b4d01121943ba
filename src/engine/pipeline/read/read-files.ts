// Reads files in order and hashes them, on the job's threads.
import { sum } from '../../base/collections.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import type { Job } from '../job.js';
import type { Input } from '../scan/input.js';
import { DriveQueue, READS_AT_ONCE } from './drive-queue.js';
import type { UnreadableInput } from './input-errors.js';
import { LongReading } from './long-reading.js';
import { faultOf, hashFilesTask, type FilePart, type ReadResult } from './tasks.js';

/** A step reads about this much, which is long enough for a spinning disk or a network drive. */
export const STEP_BYTES = 4 * 1024 * 1024;
const STEP_FILES = 256;
/** Hashing less than this takes less time than asking another thread to. */
const QUICK_HASH_BYTES = 1024 * 1024;

export interface ReadOrder {
  input: Input;
  /** All of the file, in order. They are taken as late as possible. Without them, it is only hashed. */
  parts?: Iterable<FilePart>;
}

/** A file's SHA-256, or why it has none. */
export type ReadOutcome = string | UnreadableInput;

/** Says that a file, or the next parts of a long one, have been read. */
export interface ReadProgress<Order> {
  order: Order;
  isFirst: boolean;
  bytes: number;
  /** The `memoryHash` of each part. */
  checksums: number[];
  /** In the file's last report. */
  outcome?: ReadOutcome;
}

type Step<Order> = () => Promise<ReadProgress<Order>[]>;

/** A short file is read, checked and hashed before any of it is used. A long one cannot be. */
export function isLong({ size }: Input): boolean {
  return size > BLOCK_BYTES;
}

/** Cuts items into runs of about STEP_BYTES. */
function* inSteps<Item>(items: Iterable<Item>, bytesOf: (item: Item) => number): Generator<Item[]> {
  let [step, bytes]: [Item[], number] = [[], 0];
  for (const item of items) {
    step.push(item);
    if ((bytes += bytesOf(item)) < STEP_BYTES && step.length < STEP_FILES) continue;
    yield step;
    [step, bytes] = [[], 0];
  }
  if (step.length > 0) yield step;
}

class FileReader<Order extends ReadOrder> {
  readonly longReadings = new Set<LongReading>();
  private readonly drive: DriveQueue;

  constructor(private readonly job: Job) {
    this.drive = new DriveQueue(job.pool);
  }

  *stepsOf(orders: Iterable<Order>): Generator<Step<Order>> {
    let [files, bytes]: [[Order, FilePart[]][], number] = [[], 0];
    const takeShortStep = (): Step<Order> => {
      const taken = files;
      [files, bytes] = [[], 0];
      return () => this.readShort(taken);
    };
    for (const order of orders) {
      if (isLong(order.input)) {
        if (files.length > 0) yield takeShortStep();
        yield* this.stepsOfLong(order);
        continue;
      }
      files.push([order, [...this.partsOf(order)]]);
      if ((bytes += order.input.size) >= STEP_BYTES || files.length >= STEP_FILES)
        yield takeShortStep();
    }
    if (files.length > 0) yield takeShortStep();
  }

  private *partsOf({ input: { size }, parts }: Order): Generator<FilePart> {
    if (parts) return yield* parts;
    for (let offset = 0; offset < size; offset += STEP_BYTES)
      yield { offset, buffer: this.job.shared.take(Math.min(STEP_BYTES, size - offset)) };
  }

  private releaseOwn(order: Order, parts: FilePart[]): void {
    if (!order.parts) for (const { buffer } of parts) this.job.shared.release(buffer);
  }

  private async readShort(files: [Order, FilePart[]][]): Promise<ReadProgress<Order>[]> {
    const { pool, threads } = this.job;
    const sizes = files.map(([{ input }]) => input.size);
    // Hashing in a separate task lets the next read start sooner, where there are threads to spare.
    const withHash = threads <= READS_AT_ONCE || sum(sizes, Number) < QUICK_HASH_BYTES;
    const results = await this.drive.read(
      files.map(([order, parts]) => {
        const twice = order.parts && order.input.mayChangeUnseen?.();
        return { source: order.input, parts, twice, isLast: true, withHash };
      }),
    );
    const hashes = withHash
      ? results.map(({ sha256 }) => sha256)
      : await pool.run(
          hashFilesTask,
          files.map(([, parts]) => parts),
        );
    return files.map(([order, parts], index) => {
      const result = results[index] as ReadResult;
      this.releaseOwn(order, parts);
      const outcome = faultOf(result) ?? hashes[index];
      return {
        order,
        isFirst: true,
        bytes: sizes[index] ?? 0,
        checksums: result.checksums,
        outcome,
      };
    });
  }

  private *stepsOfLong(order: Order): Generator<Step<Order>> {
    const reading = new LongReading(order.input, this.drive, this.job);
    this.longReadings.add(reading);
    const rereads = order.parts && order.input.mayChangeUnseen?.();
    const ranges: { offset: number; length: number }[] = [];
    const nothing = { order, isFirst: false, bytes: 0, checksums: [] };

    for (const parts of inSteps(this.partsOf(order), ({ buffer }) => buffer.length)) {
      if (rereads)
        ranges.push(...parts.map(({ offset, buffer }) => ({ offset, length: buffer.length })));
      yield async () => {
        const checksums = await reading.read(parts);
        this.releaseOwn(order, parts);
        const bytes = sum(parts, ({ buffer }) => buffer.length);
        return [{ order, isFirst: parts[0]?.offset === 0, bytes, checksums }];
      };
      if (reading.fault) break;
    }
    for (const some of inSteps(ranges, ({ length }) => length)) {
      yield () => reading.readAgain(some).then(() => []);
    }
    yield async () => {
      const outcome = await reading.finish();
      this.longReadings.delete(reading);
      return [{ ...nothing, outcome }];
    };
  }
}

/** Yields what has arrived, a step at a time, in the order of the files. */
export async function* readFiles<Order extends ReadOrder>(
  orders: Iterable<Order>,
  job: Job,
): AsyncGenerator<ReadProgress<Order>[], void> {
  const reader = new FileReader<Order>(job);
  const width = job.pool.isRunning
    ? (job.isTight ? 1 : READS_AT_ONCE) + Math.floor(job.threads / 2)
    : 1;
  try {
    yield* mapInOrder(reader.stepsOf(orders), width, (step) => step());
  } finally {
    for (const reading of reader.longReadings) reading.close();
  }
}

/** Each input with the SHA-256 of its bytes as they are now, in order. */
export async function* hashInputs<Source extends Input>(
  inputs: Source[],
  job: Job,
  countsAsProgress = false,
): AsyncGenerator<[Source, ReadOutcome], void> {
  job.pool.expect(
    sum(inputs, ({ size }) => size),
    inputs.length,
  );
  for await (const reads of readFiles(
    inputs.map((input) => ({ input })),
    job,
  )) {
    for (const { order, bytes, outcome } of reads) {
      if (outcome !== undefined) yield [order.input, outcome];
      await (countsAsProgress ? job.advance(bytes, Number(outcome !== undefined)) : job.advance());
    }
  }
}
