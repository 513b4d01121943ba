import { createHash } from 'node:crypto';
import { ColdframeError, causeOf } from '../errors.js';
import { BLOCK_BYTES } from '../layout/shape.js';
import type { Input, InputReader } from './input.js';
import type { Job } from './job.js';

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

/** Runs `use` on the open file, and throws ChangedInput unless the file stood still meanwhile. */
export async function whileSteady<T>(
  input: Input,
  use: (reader: InputReader) => Promise<T> | T,
): Promise<T> {
  const { size } = input;
  const reader = fromInput(() => input.open());
  try {
    const result = await use(reader);
    const grew = fromInput(() => reader.readInto(Buffer.allocUnsafe(1), size)) > 0;
    if (fromInput(() => input.changed()) || grew) throw new ChangedInput();
    return result;
  } finally {
    reader.close();
  }
}

/** The SHA-256 of a file's bytes as they are now. */
export function hashInput(input: Input, job: Job, countsAsProgress = false): Promise<string> {
  const slab = job.pool.takeSlab();
  return whileSteady(input, async (reader) => {
    const hash = createHash('sha256');
    for (let offset = 0; offset < input.size; offset += BLOCK_BYTES) {
      const bytes = readExactly(reader, slab.subarray(0, input.size - offset), offset);
      hash.update(bytes);
      await job.advance(countsAsProgress ? bytes.length : 0);
    }
    return hash.digest('hex');
  }).finally(() => job.pool.returnSlab(slab));
}
