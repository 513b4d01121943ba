import { createHash } from 'node:crypto';
import type { Pool } from './pool.js';
import { SerialWorker } from './serial-worker.js';

/** One thread hashes about as fast as this many others can code. */
export const THREADS_PER_HASH = 4;

/** Less than this is hashed sooner than a thread starts. */
const WORTH_A_THREAD_BYTES = 64 * 1024 * 1024;

/** The SHA-256 of a stream. Parts must stay unchanged until their `update` has resolved. */
export interface RunningHash {
  update(parts: Uint8Array[]): Promise<unknown>;
  /** In hexadecimal. */
  digest(): Promise<string>;
}

/** More parts for a hash or, without parts, a request for its digest. */
export interface HashRequest {
  hash: number;
  parts?: Uint8Array[];
}

function hashHere(): RunningHash {
  const hash = createHash('sha256');
  return {
    update: async (parts) => parts.forEach((part) => hash.update(part)),
    digest: async () => hash.digest('hex'),
  };
}

/** SHA-256 cannot be split, so each long file's hash runs on a thread that does nothing else. */
export class HashThreads {
  private readonly workers: SerialWorker<HashRequest, string>[] = [];
  private opened = 0;
  private totalBytes = 0;

  constructor(private readonly pool: Pool) {}

  open(bytes: number): RunningHash {
    this.totalBytes += bytes;
    if (!this.pool.isRunning || this.totalBytes < WORTH_A_THREAD_BYTES) return hashHere();
    const hash = this.opened++;
    const index = hash % Math.ceil(this.pool.threads / THREADS_PER_HASH);
    const worker = (this.workers[index] ??= new SerialWorker('hash'));
    return { update: (parts) => worker.ask({ hash, parts }), digest: () => worker.ask({ hash }) };
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }
}
