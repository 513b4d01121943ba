import type { RunningHash } from '../../runtime/hash-threads.js';
import type { Job } from '../job.js';
import type { Input, InputReader, Readable } from '../scan/input.js';
import type { DriveQueue } from './drive-queue.js';
import { ChangedInput, type UnreadableInput } from './input-errors.js';
import { faultOf, type FilePart, type ReadRequest } from './tasks.js';

/** The reading of one long file, in steps that may overlap. Its methods are called in order. */
export class LongReading {
  fault?: UnreadableInput;
  private readonly source: Readable & Pick<Input, 'handle'>;
  private readonly hash: RunningHash;
  private readonly checksums = new Map<number, number | undefined>();
  /** Resolves once all the steps so far have read their bytes, and handed them to the hash. */
  private earlier: Promise<unknown> = Promise.resolve();
  private reader?: InputReader;

  constructor(
    input: Input,
    private readonly drive: DriveQueue,
    job: Job,
  ) {
    this.hash = job.hashes.open(input.size);
    this.source = {
      size: input.size,
      changed: () => input.changed(),
      handle: (range) => input.handle?.(range),
      open: () => ({ ...(this.reader ??= input.open()), close: () => undefined }),
    };
  }

  /** The parts' checksums, once they have been read and hashed. None, after a fault. */
  async read(parts: FilePart[]): Promise<number[]> {
    const handedOver = Promise.all([this.request({ parts }), this.earlier]).then(([checksums]) => {
      parts.forEach(({ offset }, index) => this.checksums.set(offset, checksums[index]));
      return {
        checksums,
        hashed: this.fault ?? this.hash.update(parts.map(({ buffer }) => buffer)),
      };
    });
    this.earlier = handedOver;
    const { checksums, hashed } = await handedOver;
    await hashed;
    return this.fault ? [] : checksums;
  }

  /** Reads ranges a second time, once all of the file has been read, to show that it stood still. */
  readAgain(ranges: { offset: number; length: number }[]): Promise<unknown> {
    return (this.earlier = this.earlier.then(async () => {
      const checksums = await this.request({ parts: [], ranges });
      if (ranges.some(({ offset }, index) => this.checksums.get(offset) !== checksums[index]))
        this.fault ??= new ChangedInput();
    }));
  }

  /** The file's SHA-256, or why it has none. */
  async finish(): Promise<string | UnreadableInput> {
    await this.earlier;
    await this.request({ parts: [], isLast: true });
    this.close();
    const sha256 = await this.hash.digest();
    return this.fault ?? sha256;
  }

  close(): void {
    this.reader?.close();
    this.reader = undefined;
  }

  private async request(request: Omit<ReadRequest<never>, 'source'>): Promise<number[]> {
    const [result] = this.fault ? [] : await this.drive.read([{ ...request, source: this.source }]);
    this.fault ??= result && faultOf(result);
    return result?.checksums ?? [];
  }
}
