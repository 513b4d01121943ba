// Reads several files side by side, so that each block can hold the parts of them that belong together.
import { asBuffer, copyBytes } from '../../base/bytes.js';
import { sum } from '../../base/collections.js';
import { requireIntact } from '../../codecs/checked-frame.js';
import { evenShare } from '../../layout/blocks.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import type { Job } from '../job.js';
import type { Input } from '../scan/input.js';
import { UnreadableInput } from './input-errors.js';
import { STEP_BYTES, readFiles, type ReadOutcome } from './read-files.js';
import type { FilePart } from './tasks.js';

/** No file is offered less of a block than this, so that one that has fallen behind can catch up. */
const LEAST_SHARE = 1 / 32;

/** Given how each file goes on, says how much of each belongs together: some of each, or nothing. */
export type FindCuts = (ahead: Buffer[]) => number[] | undefined;

/** The bytes of one file that have been read and hashed, and not yet passed on. */
class ReadQueue {
  outcome?: ReadOutcome;
  private offset = 0;
  private readBytes = 0;
  private readonly parts: FilePart[] = [];
  /** Of the first of the parts: those that have been read. */
  private readonly checksums: number[] = [];
  private readonly reads: ReturnType<typeof readFiles>;

  constructor(
    private readonly input: Input,
    private readonly job: Job,
  ) {
    this.reads = readFiles([{ input, parts: this.reserve() }], job);
  }

  get bytesLeft(): number {
    return this.input.size - this.offset;
  }

  /** False if the file has failed. Its last bytes are there only once its outcome is known. */
  async fill(bytes: number): Promise<boolean> {
    const end = this.offset + bytes;
    while (!this.outcome && (this.readBytes < end || end === this.input.size)) {
      for (const read of (await this.reads.next()).value ?? []) {
        this.checksums.push(...read.checksums);
        if (read.checksums.length > 0) this.readBytes += read.bytes;
        this.outcome = read.outcome;
      }
    }
    return !(this.outcome instanceof UnreadableInput);
  }

  next(bytes: number): FilePart[] {
    return this.parts.flatMap(({ offset, buffer }) => {
      const from = Math.max(offset, this.offset);
      const to = Math.min(offset + buffer.length, this.offset + bytes);
      return from < to
        ? [{ offset: from, buffer: buffer.subarray(from - offset, to - offset) }]
        : [];
    });
  }

  drop(bytes: number): void {
    this.offset += bytes;
    const spent = this.parts.filter(({ offset, buffer }) => offset + buffer.length <= this.offset);
    for (const { buffer } of this.parts.splice(0, spent.length)) {
      const checksum = this.checksums.shift() ?? NaN;
      requireIntact(buffer, [{ offset: 0, length: buffer.length, checksum }]);
      this.job.shared.release(buffer);
    }
  }

  async close(): Promise<void> {
    await this.reads.return();
    for (const { buffer } of this.parts.splice(0)) this.job.shared.release(buffer);
  }

  private *reserve(): Generator<FilePart> {
    const { size } = this.input;
    for (let offset = 0; offset < size; offset += STEP_BYTES) {
      const part = { offset, buffer: this.job.shared.take(Math.min(STEP_BYTES, size - offset)) };
      this.parts.push(part);
      yield part;
    }
  }
}

/** The blocks follow from the files' bytes alone. Each file has a part in every block, until it ends. */
export class ReadingInStep {
  private readonly queues: ReadQueue[];

  constructor(
    inputs: Input[],
    private readonly findCuts: FindCuts,
    private readonly job: Job,
  ) {
    this.queues = inputs.map((input) => new ReadQueue(input, job));
  }

  /** Once the blocks have ended. Where one file has failed, the others may have none. */
  get outcomes(): (ReadOutcome | undefined)[] {
    return this.queues.map(({ outcome }) => outcome);
  }

  /** Yields each file's parts of a block, which last until the next is asked for. */
  async *blocks(): AsyncGenerator<FilePart[][], void> {
    const { queues } = this;
    try {
      let lengths = queues.map(({ bytesLeft }) => bytesLeft);
      while (queues.some(({ bytesLeft }) => bytesLeft > 0)) {
        const offers = this.offersAfter(lengths);
        const fills = queues.map((queue, index) => queue.fill(offers[index] ?? 0));
        if ((await Promise.all(fills)).includes(false)) return;
        lengths = this.cut(offers);
        yield queues.map((queue, index) => queue.next(lengths[index] ?? 0));
        queues.forEach((queue, index) => queue.drop(lengths[index] ?? 0));
      }
    } finally {
      await Promise.all(queues.map((queue) => queue.close()));
    }
  }

  /** Shares out a block as the last one was. */
  private offersAfter(lengths: number[]): number[] {
    const left = this.queues.map(({ bytesLeft }) => bytesLeft);
    if (sum(left, Number) <= BLOCK_BYTES) return left;
    const least = LEAST_SHARE * sum(lengths, Number);
    const weights = lengths.map((length, index) => (left[index] ? Math.max(length, least) : 0));
    const scale = evenShare(sum(left, Number), BLOCK_BYTES) / sum(weights, Number);
    return weights.map((weight, index) => Math.min(Math.floor(weight * scale), left[index] ?? 0));
  }

  private cut(offers: number[]): number[] {
    if (this.queues.every(({ bytesLeft }, index) => bytesLeft === offers[index])) return offers;
    const scratch = this.job.shared.take(BLOCK_BYTES);
    let end = 0;
    const ahead = this.queues.map((queue, index) => {
      const start = end;
      for (const { buffer } of queue.next(offers[index] ?? 0))
        copyBytes(buffer, scratch.subarray(end, (end += buffer.length)));
      return asBuffer(scratch.subarray(start, end));
    });
    const cuts = this.findCuts(ahead.filter(({ length }) => length > 0));
    this.job.shared.release(scratch);
    return offers.map((offer) => offer && (cuts?.shift() ?? offer));
  }
}
