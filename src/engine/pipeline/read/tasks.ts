// The reading and hashing that the pool's threads do.
import { createHash } from 'node:crypto';
import { memoryHash } from '../../base/bytes.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { defineTask } from '../../runtime/task.js';
import {
  fileOfHandle,
  rangeOfFile,
  type InputHandle,
  type InputReader,
  type Readable,
} from '../scan/input.js';
import { expandedFile } from '../unwrap/content-input.js';
import { ChangedInput, UnreadableInput, orUnreadable } from './input-errors.js';

/** The next bytes of a file, and the shared memory that they go into. */
export interface FilePart {
  offset: number;
  buffer: Uint8Array;
}

export interface ReadRequest<Source> {
  source: Source;
  parts: FilePart[];
  /** Ranges to read only for their checksums, which follow those of the parts. */
  ranges?: { offset: number; length: number }[];
  /** Read the parts a second time, to show that the file stood still. */
  twice?: boolean;
  /** The file has now been read to its end, so check that it is as it was. */
  isLast?: boolean;
  withHash?: boolean;
}

export interface ReadResult {
  checksums: number[];
  sha256?: string;
  fault?: 'changed' | { message: string; code?: string };
}

let scratch: Uint8Array | undefined;

function scratchOf(length: number): Uint8Array {
  if (length > BLOCK_BYTES) return Buffer.allocUnsafeSlow(length);
  return (scratch ??= Buffer.allocUnsafeSlow(BLOCK_BYTES)).subarray(0, length);
}

function readChecksum(reader: InputReader, target: Uint8Array, offset: number): number {
  if (reader.readInto(target, offset) !== target.length) throw new ChangedInput();
  return memoryHash(target);
}

function sha256Of(parts: FilePart[]): string {
  const hash = createHash('sha256');
  for (const { buffer } of parts) hash.update(buffer);
  return hash.digest('hex');
}

function readChecksums({
  source,
  parts,
  ranges = [],
  twice,
  isLast,
}: ReadRequest<Readable>): number[] {
  const { size } = source;
  const reader = source.open();
  const readAside = (offset: number, length: number): number =>
    readChecksum(reader, scratchOf(length), offset);
  try {
    if (twice || ranges.length > 0) reader.watchMappedWrites?.();
    const checksums = parts.map(({ offset, buffer }) => readChecksum(reader, buffer, offset));
    // Where two readings agree, the file held those bytes at the moment between them.
    if (
      twice &&
      parts.some(({ offset, buffer }, at) => readAside(offset, buffer.length) !== checksums[at])
    )
      throw new ChangedInput();
    if (isLast && (reader.readInto(Buffer.allocUnsafe(1), size) > 0 || source.changed()))
      throw new ChangedInput();
    return [...checksums, ...ranges.map(({ offset, length }) => readAside(offset, length))];
  } finally {
    reader.close();
  }
}

export function readOne(request: ReadRequest<Readable>): ReadResult {
  const checksums = orUnreadable(() => readChecksums(request));
  if (!(checksums instanceof UnreadableInput))
    return { checksums, sha256: request.withHash ? sha256Of(request.parts) : undefined };
  const { message, code } = checksums;
  return {
    checksums: [],
    fault: checksums instanceof ChangedInput ? 'changed' : { message, code },
  };
}

export function faultOf({ fault }: ReadResult): UnreadableInput | undefined {
  return fault === 'changed'
    ? new ChangedInput()
    : fault && new UnreadableInput(fault.message, fault.code);
}

function readableOf(handle: InputHandle): Readable {
  const { content, range } = handle;
  const file = fileOfHandle(handle);
  if (range) return rangeOfFile(file, range);
  return content ? expandedFile(file, content.streams, content.size) : file;
}

export const readFilesTask = defineTask('readFiles', (requests: ReadRequest<InputHandle>[]) =>
  requests.map((request) => readOne({ ...request, source: readableOf(request.source) })),
);

export const hashFilesTask = defineTask('hashFiles', (files: FilePart[][]) => files.map(sha256Of));
