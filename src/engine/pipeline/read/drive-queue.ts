import pLimit from 'p-limit';
import type { Range } from '../../base/ranges.js';
import type { Pool } from '../../runtime/pool.js';
import type { Input, Readable } from '../scan/input.js';
import { readFilesTask, readOne, type ReadRequest, type ReadResult } from './tasks.js';

/** One read runs while the next is handed out. More would make a spinning disk seek between them. */
export const READS_AT_ONCE = 2;

function rangeOf({ source: { size }, parts, ranges = [], isLast }: ReadRequest<Readable>): Range {
  const read = [
    ...parts.map(({ offset, buffer }) => ({ offset, length: buffer.length })),
    ...ranges,
  ];
  const last = read.at(-1);
  return [read[0]?.offset ?? size, isLast || !last ? size : last.offset + last.length];
}

/** Sends a job's reads to the pool a few at a time, in the order in which they are asked for. */
export class DriveQueue {
  private readonly limit = pLimit(READS_AT_ONCE);

  constructor(private readonly pool: Pool) {}

  /** Inputs that have no handle are read on this thread, before the call returns. */
  async read(requests: ReadRequest<Readable & Pick<Input, 'handle'>>[]): Promise<ReadResult[]> {
    const portable = requests.flatMap((request) => {
      const source = this.pool.isRunning ? request.source.handle?.(rangeOf(request)) : undefined;
      return source ? [{ ...request, source }] : [];
    });
    if (portable.length < requests.length) return requests.map(readOne);
    const run = (): Promise<ReadResult[]> => this.pool.run(readFilesTask, portable);
    // Unwrapping takes far longer than reading, so it may use every thread.
    return portable.some(({ source }) => source.content) ? run() : this.limit(run);
  }
}
