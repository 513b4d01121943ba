import { Worker } from 'node:worker_threads';
import { ColdframeError, messageOf } from '../base/errors.js';
import { workerFile } from '../base/package-root.js';
import { WORKER_LIMITS } from './memory-budget.js';

/** A thread that keeps state between requests, and answers each one in the order of asking. */
export class SerialWorker<Request, Reply> {
  private readonly worker: Worker;
  private readonly waiting: { resolve(reply: Reply): void; reject(error: Error): void }[] = [];
  private failure?: Error;

  /** `name` is that of a `NAME.worker.ts`. By default, its death fails only its own requests. */
  constructor(name: string, workerData?: unknown, onFailure = (error: Error) => this.fail(error)) {
    this.worker = new Worker(workerFile(name), { workerData, resourceLimits: WORKER_LIMITS })
      .on('message', (reply: Reply) => this.waiting.shift()?.resolve(reply))
      .on('error', (cause) => {
        const message = `A ${name} thread failed: ${messageOf(cause)}.`;
        onFailure(new ColdframeError('failed', message, { cause }));
      });
  }

  ask(request: Request): Promise<Reply> {
    if (this.failure) return Promise.reject(this.failure);
    this.worker.postMessage(request);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** Rejects the waiting requests, and all later ones. */
  fail(error: Error): void {
    this.failure ??= error;
    for (const { reject } of this.waiting.splice(0)) reject(error);
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }
}
