import type { FramesHandle } from '../../archive/frame-store.js';
import { sum } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { MIB } from '../../base/units.js';
import type { CheckedFrame } from '../../codecs/checked-frame.js';
import { gpuCodecOf, gpuModeOf } from '../../codecs/offload.js';
import type { JobOptions } from '../../options.js';
import type { DeviceReport } from '../../reports.js';
import type { Runtime } from '../../runtime/runtime.js';
import type { Task } from '../../runtime/task.js';
import { encodeBlockTask, type EncodeRequest } from '../pack/check-block.js';
import { BlockQueue, type Work } from './block-queue.js';
import type { Card } from './card.js';
import { Cards, cardsAfforded } from './cards.js';
import { stageBlockTask, stageFramesTask, type FramesHelp, type Help } from './stage-tasks.js';

/** With less work left than this, the CPU is done in about the time that CUDA takes to start. */
const SMALLEST_JOB_BYTES = { inAll: 512 * MIB, perThread: 128 * MIB };

const FAILED_CHECK = "a frame from the GPU failed the CPU's check";
const REFUSED = 'the GPU refused a frame that the CPU decodes';

/** A frame to recover, and the mode of a file in it, which is only a hint. */
export type WantedFrame = [frame: number, mode: string | null];

/** Shares a job's blocks between the pool and the cards, and keeps count of who did what. */
export class Dispatcher {
  /** Whether a card may recover frames, which is only where a SHA-256 then checks them. */
  recoversOnGpu = false;
  /** Whether any result may hold a card's bytes, even one of a card that was then given up. */
  hasUsedGpu = false;
  private isRetired = false;
  private readonly queue: BlockQueue<Card>;
  private readonly needsGpu: boolean;
  private cards?: Cards;
  private error?: ColdframeError;
  private readonly total = { bytes: 0, ms: 0 };
  private readonly cancel = (): void => this.stop(new ColdframeError('cancelled', 'Cancelled.'));

  constructor(
    private readonly runtime: Runtime,
    private readonly options: Pick<JobOptions, 'device' | 'signal'>,
  ) {
    this.needsGpu = options.device === 'cuda';
    this.queue = new BlockQueue(runtime.threads, this.needsGpu);
  }

  /** How many blocks to keep under way for the cards, beyond those that the pool needs. */
  get backlog(): number {
    return this.queue.backlog;
  }

  /** With `--device cuda`, a job does not start without a card. */
  async prepare(): Promise<void> {
    if (!this.needsGpu) return;
    const cards = this.startCards();
    await this.runtime.waitFor(cards.started());
    if (cards.usable.length === 0) this.giveUp(cards.all, cards.all[0]?.failure ?? '');
    if (this.error) throw this.error;
  }

  encode(request: EncodeRequest): Promise<CheckedFrame> {
    const { block, options, saved } = request;
    const mode = saved ? undefined : gpuModeOf(block, request.mode);
    if (mode === undefined) return this.dispatch(encodeBlockTask, request, FAILED_CHECK);
    return this.dispatch(encodeBlockTask, request, FAILED_CHECK, (space) =>
      this.runtime.pool.run(stageBlockTask, { block, mode, options, space }),
    );
  }

  /** Runs a task that decodes these frames, some of which a card may recover for it. */
  decode<Request extends { frames: FramesHandle; fromGpu?: FramesHelp }, Result extends Helped>(
    task: Task<Request, Result>,
    request: Request,
    wanted: WantedFrame[],
  ): Promise<Result> {
    const suitable = this.recoversOnGpu ? wanted.filter(([, mode]) => gpuCodecOf(mode)) : [];
    if (suitable.length === 0) return this.dispatch(task, request, REFUSED);
    const numbers = [...new Set(suitable.map(([frame]) => frame))];
    return this.dispatch(task, request, REFUSED, (space) =>
      this.runtime.pool.run(stageFramesTask, { frames: request.frames, numbers, space }),
    );
  }

  /** For a fault that any card may have caused. It throws if the GPU was asked for by name. */
  giveUpGpu(reason: string): void {
    this.giveUp(this.cards?.all.filter(({ doneBytes }) => doneBytes > 0) ?? [], reason);
    if (this.error) throw this.error;
  }

  /** Counts the bytes that this work gets through, and its time, for the report. */
  async measure(work: () => Promise<void>): Promise<void> {
    const { doneBytes, elapsedMs } = this.runtime;
    await work();
    this.total.bytes += this.runtime.doneBytes - doneBytes;
    this.total.ms += this.runtime.elapsedMs - elapsedMs;
  }

  report(): DeviceReport {
    const { cards } = this;
    const onCards =
      cards?.found.map((card) => ({
        name: cards.nameOf(card),
        bytes: card.doneBytes,
        busyMs: card.busyMs,
        failure: card.failure ?? null,
      })) ?? [];
    const bytes = Math.max(0, this.total.bytes - sum(onCards, (card) => card.bytes));
    const onCpu = { name: 'CPU', bytes, busyMs: this.total.ms, failure: null };
    return { device: describe(onCards, this.needsGpu), devices: [onCpu, ...onCards] };
  }

  /** Gives up the cards' memory for the rest of the job, unless the GPU was asked for by name. */
  retire(): void {
    if (this.needsGpu) return;
    this.isRetired = true;
    this.close();
  }

  close(): void {
    this.options.signal?.removeEventListener('abort', this.cancel);
    this.cards?.close();
  }

  private async dispatch<
    Content,
    Request extends { fromGpu?: Help<Content> },
    Result extends Helped,
  >(
    task: Task<Request, Result>,
    request: Request,
    fault: string,
    stage?: Work<Help<Content>, Result>['stage'],
  ): Promise<Result> {
    if (stage && !this.cards && this.isWorthCards()) this.startCards();
    return this.queue.run<Help<Content>, Result>({
      stage,
      run: async (help) => {
        if (this.error) throw this.error;
        // What a card did before it was found at fault is not to be trusted either.
        const trusted = help?.card.isUsable ? help : undefined;
        if (trusted) this.hasUsedGpu = true;
        const result = await this.runtime.pool.run(task, { ...request, fromGpu: trusted?.staged });
        if (trusted && result.gpuFailed) this.giveUp([trusted.card], fault);
        else if (trusted) trusted.card.doneBytes += trusted.staged.sourceBytes;
        if (this.error) throw this.error;
        return result;
      },
    });
  }

  private isWorthCards(): boolean {
    const { threads, spareBytes, bytesLeft } = this.runtime;
    const { inAll, perThread } = SMALLEST_JOB_BYTES;
    const smallest = process.env.COLDFRAME_GPU_MIN_BYTES ?? Math.max(inAll, perThread * threads);
    return (
      this.options.device !== 'cpu' &&
      !this.isRetired &&
      bytesLeft >= Number(smallest) &&
      cardsAfforded(spareBytes) > 0
    );
  }

  private startCards(): Cards {
    const ready = new Set<Card>();
    this.options.signal?.addEventListener('abort', this.cancel);
    const { spareBytes } = this.runtime;
    return (this.cards = new Cards(spareBytes, cardsAfforded(spareBytes), {
      ready: (card) => {
        ready.add(card);
        this.queue.add(card);
      },
      failed: (card) => ready.has(card) && this.giveUp([], card.failure ?? ''),
    }));
  }

  private giveUp(cards: Card[], reason: string): void {
    if (this.needsGpu) {
      const message = `Cannot use the GPU: ${reason}. The CPU gives the same result.`;
      this.stop(new ColdframeError('failed', message));
    }
    for (const card of cards) card.fail(reason);
  }

  private stop(error: ColdframeError): void {
    this.error ??= error;
    for (const card of this.cards?.all ?? []) card.fail(error.message);
  }
}

interface Helped {
  /** A card's result was wrong, and the CPU did the work again. */
  gpuFailed?: boolean;
}

/** The devices that did the work, and why if a card was given up. */
function describe(cards: DeviceReport['devices'], needsGpu: boolean): string {
  const used = cards.filter(({ bytes }) => bytes > 0).map(({ name }) => name);
  if (needsGpu) return used.join(', ') || 'CPU: no frame suited the GPU';
  const failures = new Set(cards.flatMap(({ failure }) => failure ?? []));
  const names = ['CPU', ...used].join(', ');
  return failures.size > 0 ? `${names}: ${[...failures].join('; ')}` : names;
}
