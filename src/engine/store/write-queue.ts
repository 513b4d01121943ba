import { write } from 'node:fs';
import { promisify } from 'node:util';
import { writeAt } from './disk.js';

/** A shorter write is done sooner than it is handed to another thread. */
const QUICK_WRITE_BYTES = 256 * 1024;

const writeSome = promisify(write);

/** Writes to a file one after another, on the system's threads. After a failure, nothing more is written. */
export class WriteQueue {
  private readonly waiting: { bytes: number; done: Promise<void> }[] = [];
  private failure?: { error: unknown };

  constructor(private readonly descriptor: number) {}

  /** The bytes must not change afterwards. It throws an earlier write's failure. */
  add(bytes: Uint8Array, offset: number): void {
    this.throwFailure();
    const before = this.waiting.at(-1)?.done;
    if (!before && bytes.length < QUICK_WRITE_BYTES) return writeAt(this.descriptor, bytes, offset);
    this.waiting.push({ bytes: bytes.length, done: this.writeAfter(before, bytes, offset) });
  }

  /** Resolves once, of what has been added so far, at most this much is left to write. */
  async drain(mostBytes = 0): Promise<void> {
    let bytes = 0;
    await this.waiting.findLast((one) => (bytes += one.bytes) > mostBytes)?.done;
    this.throwFailure();
  }

  private async writeAfter(
    before: Promise<void> | undefined,
    bytes: Uint8Array,
    offset: number,
  ): Promise<void> {
    await before;
    try {
      for (let at = 0; at < bytes.length && !this.failure;)
        at += (await writeSome(this.descriptor, bytes, at, bytes.length - at, offset + at))
          .bytesWritten;
    } catch (error) {
      this.failure = { error };
    }
    this.waiting.shift();
  }

  private throwFailure(): void {
    if (this.failure) throw this.failure.error;
  }
}
