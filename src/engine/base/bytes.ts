import { createHash } from 'node:crypto';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { addon } from './addon.js';

/** Like `target.set`, which V8 makes several times slower where either side is shared memory. */
export function copyBytes(source: Uint8Array, target: Uint8Array, offset = 0): void {
  if (offset + source.length > target.length) throw new RangeError('the bytes do not fit');
  if (source.length > 0)
    Buffer.from(target.buffer, target.byteOffset + offset, source.length).fill(source);
}

let closedPort: MessagePort | undefined;

/** Frees bytes that have their buffer to themselves, by sending it nowhere. Left alone, many would cost full collections. */
export function freeNow({ buffer, length }: Uint8Array): void {
  if (!(buffer instanceof ArrayBuffer) || buffer.byteLength !== length) return;
  if (!closedPort) (closedPort = new MessageChannel().port1).close();
  closedPort.postMessage(null, [buffer]);
}

export function sha256(bytes: Uint8Array): Buffer {
  return createHash('sha256').update(bytes).digest();
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A fast hash that shows whether bytes in memory have changed. It is never stored. */
export function memoryHash(bytes: Uint8Array): number {
  return addon<{ memoryHash(bytes: Uint8Array): number }>().memoryHash(bytes);
}
