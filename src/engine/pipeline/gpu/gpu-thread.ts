import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { Piscina } from 'piscina';
import { addonPath } from '../../base/addon.js';
import { workerFile } from '../../base/package-root.js';
import type { GPU_TASKS } from './tasks.js';

type Tasks = typeof GPU_TASKS;
type BatchName = 'encode' | 'decode';
type Item<Name extends BatchName> = Parameters<Tasks[Name]>[0][number];
type Result<Name extends BatchName> = ReturnType<Tasks[Name]>[number];

/** The one thread that owns the GPU. Work that arrives while it is busy becomes its next batch. */
export class GpuThread {
  private readonly gathering = new Map<
    BatchName,
    { items: unknown[]; results: Promise<unknown[]> }
  >();
  private last: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly worker: Piscina,
    readonly cardName: string,
  ) {}

  /** Throws the reason if there is no card, or if it fails the self-test. */
  static async open(): Promise<GpuThread> {
    const addon = process.env.COLDFRAME_CUDA_ADDON ?? 'coldframe_cuda';
    if (!existsSync(addonPath(addon))) throw new Error('this build has no CUDA addon');
    const worker = new Piscina({
      filename: workerFile('gpu'),
      minThreads: 1,
      maxThreads: 1,
      idleTimeout: Infinity,
    });
    try {
      return new GpuThread(worker, (await worker.run({ name: 'open', input: addon })) as string);
    } catch (error) {
      await worker.destroy();
      throw error;
    }
  }

  async run<Name extends BatchName>(name: Name, item: Item<Name>): Promise<Result<Name>> {
    let batch = this.gathering.get(name);
    if (!batch) {
      const items: unknown[] = [];
      // Once a batch has failed, every later one fails with it, and none reaches the device.
      const results = this.last.then(async () => {
        await setImmediate();
        this.gathering.delete(name);
        return (await this.worker.run({ name, input: items })) as unknown[];
      });
      this.last = results;
      this.gathering.set(name, (batch = { items, results }));
    }
    const index = batch.items.push(item) - 1;
    return (await batch.results)[index] as Result<Name>;
  }

  async close(): Promise<void> {
    await this.last.catch(() => undefined);
    await this.worker.destroy();
  }
}
