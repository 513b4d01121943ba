import { createHash, type Hash } from 'node:crypto';
import { parentPort } from 'node:worker_threads';
import type { HashRequest } from './hash-threads.js';

const hashes = new Map<number, Hash>();

parentPort?.on('message', ({ hash: number, parts }: HashRequest) => {
  const hash = hashes.get(number) ?? createHash('sha256');
  for (const part of parts ?? []) hash.update(part);
  if (parts) hashes.set(number, hash);
  else hashes.delete(number);
  parentPort?.postMessage(parts ? '' : hash.digest('hex'));
});
