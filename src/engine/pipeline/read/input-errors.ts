import { createHash } from 'node:crypto';
import { cellChecksum } from '../../archive/parity/group.js';
import { ColdframeError, causeOf } from '../../base/errors.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import type { Job } from '../job.js';
import type { Input, InputReader } from '../scan/input.js';

/** A fault of one source file, which costs the job that file alone. */
export class UnreadableInput extends Error {}

export class ChangedInput extends UnreadableInput {
  constructor() {
    super('it kept changing while it was read');
  }
}

/** Tells a source's faults from the archive's. */
export function fromInput<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnreadableInput || error instanceof ColdframeError) throw error;
    throw new UnreadableInput(`it cannot be read: ${causeOf(error)}`, { cause: error });
  }
}

export function readExactly(reader: InputReader, target: Uint8Array, offset: number): Uint8Array {
  if (fromInput(() => reader.readInto(target, offset)) !== target.length) throw new ChangedInput();
  return target;
}

/** Small enough to stay in the processor's cache while it is summed. */
const REREAD_BYTES = 256 * 1024;
const reread = Buffer.allocUnsafeSlow(REREAD_BYTES);

/** Sums what is read of a file, so that a second reading can show that it stood still. */
export class ReadLog {
  private readonly parts: [offset: number, length: number, checksum: number][] = [];

  note(bytes: Uint8Array, offset: number): void {
    for (let at = 0; at < bytes.length; at += REREAD_BYTES) {
      const part = bytes.subarray(at, at + REREAD_BYTES);
      this.parts.push([offset + at, part.length, cellChecksum(part)]);
    }
  }

  /** Where two readings agree, the file held those bytes at the moment between them. */
  async requireSame(reader: InputReader, job: Job): Promise<void> {
    for (const [offset, length, checksum] of this.parts) {
      const bytes = readExactly(reader, reread.subarray(0, length), offset);
      if (cellChecksum(bytes) !== checksum) throw new ChangedInput();
      await job.advance();
    }
  }
}

/** Runs `use` on the open file, and throws ChangedInput unless the file stood still meanwhile. */
export async function whileSteady<T>(
  input: Input,
  job: Job,
  use: (reader: InputReader, log: ReadLog) => Promise<T> | T,
): Promise<T> {
  const { size } = input;
  const reader = fromInput(() => input.open());
  try {
    const log = new ReadLog();
    const result = await use(reader, log);
    const grew = fromInput(() => reader.readInto(Buffer.allocUnsafe(1), size)) > 0;
    if (fromInput(() => input.changed()) || grew) throw new ChangedInput();
    if (input.mayChangeUnseen?.()) await log.requireSame(reader, job);
    return result;
  } finally {
    reader.close();
  }
}

/** The SHA-256 of a file's bytes as they are now. */
export function hashInput(input: Input, job: Job, countsAsProgress = false): Promise<string> {
  const slab = job.pool.takeSlab();
  return whileSteady(input, job, async (reader) => {
    const hash = createHash('sha256');
    for (let offset = 0; offset < input.size; offset += BLOCK_BYTES) {
      const bytes = readExactly(reader, slab.subarray(0, input.size - offset), offset);
      hash.update(bytes);
      await job.advance(countsAsProgress ? bytes.length : 0);
    }
    return hash.digest('hex');
  }).finally(() => job.pool.returnSlab(slab));
}
