import { ColdframeError, messageOf } from '../../base/errors.js';
import type { CheckedFrame } from '../../codecs/checked-frame.js';
import { GPU_CODECS } from '../../codecs/registry.js';
import { firstEncoder } from '../../codecs/select.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import type { Device } from '../../options.js';
import type { Pool } from '../../runtime/pool.js';
import type { Runtime } from '../../runtime/runtime.js';
import { encodeBlockTask, type EncodeRequest } from '../pack/check-block.js';
import type { DecodedFrame } from '../restore/decoded-frames.js';
import { decodeFrameTask, type DecodeRequest } from '../restore/stream-tasks.js';
import { GpuThread } from './gpu-thread.js';

/** Below this, the CPU is done in about the time that CUDA takes to start. */
const SMALLEST_GPU_JOB_BYTES = 512 * 1024 * 1024;
/** Enough blocks for three full batches to be under way on the device. */
const GPU_BACKLOG = 24;
/** A waiting block also has a pinned copy and a frame. */
const BACKLOG_BLOCK_BYTES = 4 * BLOCK_BYTES;

/** Sends each frame to the GPU or to the CPU's pool, and moves all work to the CPU if the GPU fails. */
export class Dispatcher {
  /** Whether the GPU may recover frames, which is only where a SHA-256 then checks them. */
  recoversOnGpu = false;
  private thread?: Promise<GpuThread>;
  private cardName?: string;
  private gpuFrames = 0;
  private failure?: string;

  private readonly pool: Pool;

  constructor(
    private readonly runtime: Runtime,
    private readonly device: Device = 'auto',
  ) {
    this.pool = runtime.pool;
  }

  /** How many blocks to keep under way for the GPU, beyond those that the pool needs. */
  get backlog(): number {
    if (!this.thread || this.failure) return 0;
    return Math.min(GPU_BACKLOG, Math.floor(this.runtime.workingBytes / BACKLOG_BLOCK_BYTES));
  }

  get hasUsedGpu(): boolean {
    return this.gpuFrames > 0;
  }

  /** The device that did the work, and why if the GPU was tried and given up. */
  get description(): string {
    const card = this.gpuFrames > 0 ? this.cardName : undefined;
    if (this.failure) return `${card ? `${card}, then ` : ''}CPU: ${this.failure}`;
    return card ?? (this.device === 'cuda' ? 'CPU: no frame suited the GPU' : 'CPU');
  }

  /** With `--device cuda`, a job does not start without the GPU. */
  async prepare(): Promise<void> {
    if (this.device === 'cuda') await this.onGpu(() => Promise.resolve());
  }

  /** Starts the GPU if it is to work on these modes, so that `backlog` is known. */
  async prepareFor(modes: Iterable<string | null>): Promise<void> {
    if ([...modes].some((mode) => this.suitsGpu(mode))) await this.onGpu(() => Promise.resolve());
  }

  decodesOnGpu(mode: string | null): boolean {
    return this.recoversOnGpu && this.suitsGpu(mode);
  }

  async encode(task: EncodeRequest): Promise<CheckedFrame> {
    const { block, options } = task;
    const { mode } = firstEncoder(block, task.mode);
    if (task.saved || block.shape.kind === 'chunks' || !this.suitsGpu(mode))
      return this.pool.run(encodeBlockTask, task);

    const fromGpu = await this.onGpu((thread) => thread.run('encode', { block, mode, options }));
    const checked = await this.pool.run(encodeBlockTask, { ...task, fromGpu });
    if (checked.gpuFailed) this.giveUpGpu("a frame from the GPU failed the CPU's check");
    else if (fromGpu) this.gpuFrames++;
    return checked;
  }

  /** `mode` is that of a file in the frame, and only a hint. */
  async decode(task: DecodeRequest, mode: string | null): Promise<DecodedFrame> {
    if (this.decodesOnGpu(mode)) {
      const decoded = await this.onGpu((thread) => thread.run('decode', task));
      if (decoded === 'refused') {
        // Real damage throws here.
        const onCpu = await this.pool.run(decodeFrameTask, task);
        this.giveUpGpu('the GPU refused a frame that the CPU decodes');
        return onCpu;
      }
      if (decoded) {
        this.gpuFrames++;
        return decoded;
      }
    }
    return this.pool.run(decodeFrameTask, task);
  }

  /** Throws if the GPU was asked for by name. */
  giveUpGpu(reason: string): void {
    if (this.device === 'cuda') {
      throw new ColdframeError(
        'failed',
        `Cannot use the GPU: ${reason}. The CPU gives the same result.`,
      );
    }
    this.failure ??= reason;
  }

  async close(): Promise<void> {
    const thread = await this.thread?.catch(() => undefined);
    await thread?.close();
  }

  private suitsGpu(mode: string | null): boolean {
    const codec = GPU_CODECS.find(({ modes }) => mode !== null && modes.includes(mode));
    if (!codec || this.failure) return false;
    if (this.device !== 'auto') return this.device === 'cuda';
    const smallest = Number(process.env.COLDFRAME_GPU_MIN_BYTES ?? SMALLEST_GPU_JOB_BYTES);
    return codec.automatic && this.runtime.stageBytes >= smallest;
  }

  private async onGpu<T>(work: (thread: GpuThread) => Promise<T>): Promise<T | undefined> {
    try {
      const thread = await (this.thread ??= GpuThread.open());
      this.cardName = thread.cardName;
      return await work(thread);
    } catch (error) {
      this.giveUpGpu(messageOf(error));
      return undefined;
    }
  }
}
