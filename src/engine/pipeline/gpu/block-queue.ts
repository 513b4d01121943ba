// One queue of blocks, from which the pool's threads and the cards take the oldest.
import { sum } from '../../base/collections.js';
import type { Place } from '../../codecs/gpu-codec.js';
import { Allowance } from './allowance.js';
import type { Card } from './card.js';

/** A thread with nothing else to do waits for a card for the time of this many blocks. */
const PATIENCE_BLOCKS = 2;
/** The time of a block on one thread, until some have been measured. */
const FIRST_BLOCK_MS = 50;
const NEWEST_BLOCK_WEIGHT = 1 / 8;

export type QueueCard = Pick<Card, 'capacity' | 'isUsable' | 'reserve' | 'shrink' | 'run'>;

export interface Staged {
  /** They lie one after another, from the start of the space. */
  slots: Place[];
  /** The time spent on it so far. */
  ms: number;
}

/** Each of these keeps one of the pool's threads busy until it ends. */
export interface Work<Help extends Staged, Result, On = QueueCard> {
  /** Only for work that a card can help with. It gives nothing if that turns out not to be so. */
  stage?: (space: Place) => Promise<Help | undefined>;
  /** Finishes what a card has run, or else does it all. */
  run(help?: { staged: Help; card: On }): Promise<Result>;
}

interface Lane<On> {
  card: On;
  allowance: Allowance;
}

interface Item<On> {
  number: number;
  work: Work<Staged, unknown, On>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  /** How many later blocks have been completed. */
  overtaken: number;
  /** Without this, a thread or a card has it. */
  next?: 'any' | 'cpu' | (() => Promise<unknown>);
  onCard?: { lane: Lane<On>; since: number };
}

export class BlockQueue<On extends QueueCard = QueueCard> {
  private items: Item<On>[] = [];
  private readonly lanes: Lane<On>[] = [];
  private arrivals = 0;
  private busyThreads = 0;
  private blockMs = FIRST_BLOCK_MS;
  private timer?: NodeJS.Timeout;

  /** With `waitsForCards`, the CPU does only what no card can. */
  constructor(
    private readonly threads: number,
    private readonly waitsForCards = false,
  ) {}

  /**
   * How many more blocks a job should keep under way: those on the cards, and as many again that
   * the CPU completes meanwhile.
   */
  get backlog(): number {
    return 2 * this.capacity;
  }

  add(card: On): void {
    this.lanes.push({ card, allowance: new Allowance(card.capacity, !this.waitsForCards) });
    this.advance();
  }

  run<Help extends Staged, Result>(work: Work<Help, Result, On>): Promise<Result> {
    if (this.capacity === 0 && this.items.length === 0) return work.run();
    return new Promise((resolve, reject) => {
      const next = work.stage ? 'any' : 'cpu';
      this.items.push({ number: this.arrivals++, work, resolve, reject, overtaken: 0, next });
      this.advance();
    });
  }

  private get capacity(): number {
    return sum(this.lanes, ({ card }) => (card.isUsable ? card.capacity : 0));
  }

  private advance(): void {
    clearTimeout(this.timer);
    for (const item of this.items) {
      if (this.busyThreads >= this.threads) return;
      // By now the backlog is used up, and the CPU would run out of work.
      if (!this.waitsForCards && item.overtaken >= this.capacity) this.takeBack(item);
      this.start(item);
    }
    const oldest = this.items.find(({ onCard }) => onCard);
    if (this.waitsForCards || !oldest?.onCard || this.busyThreads >= this.threads) return;
    const waitMs = oldest.onCard.since + PATIENCE_BLOCKS * this.blockMs - performance.now();
    this.timer = setTimeout(
      () => {
        this.takeBack(oldest);
        this.advance();
      },
      Math.max(waitMs, 0),
    );
  }

  private takeBack(item: Item<On>): void {
    if (!item.onCard) return;
    item.onCard.lane.allowance.missed(item.number, this.arrivals);
    item.onCard = undefined;
    item.next = 'cpu';
  }

  private start(item: Item<On>): void {
    const { next } = item;
    if (!next) return;
    if (next === 'any') {
      for (const lane of this.lanes) {
        const space =
          lane.card.isUsable && lane.allowance.admits(item.number) && lane.card.reserve();
        if (!space) continue;
        // Turns go round, so that every card gets work when there is little.
        this.lanes.push(...this.lanes.splice(this.lanes.indexOf(lane), 1));
        return this.occupy(item, () => this.stage(item, lane, space));
      }
      if (this.waitsForCards && this.capacity > 0) return;
    }
    const complete = typeof next === 'function' ? next : (): Promise<unknown> => this.onCpu(item);
    this.occupy(item, async () => {
      item.resolve(await complete());
      this.remove(item);
    });
  }

  private occupy(item: Item<On>, step: () => Promise<void>): void {
    item.next = undefined;
    this.busyThreads++;
    void step()
      .catch((error: unknown) => {
        item.reject(error);
        this.remove(item);
      })
      .finally(() => {
        this.busyThreads--;
        this.advance();
      });
  }

  private remove(done: Item<On>): void {
    this.items = this.items.filter((item) => item !== done);
    for (const item of this.items) if (item.number < done.number) item.overtaken++;
  }

  private async onCpu({ work }: Item<On>): Promise<unknown> {
    const started = performance.now();
    const result = await work.run();
    if (work.stage)
      this.blockMs += NEWEST_BLOCK_WEIGHT * (performance.now() - started - this.blockMs);
    return result;
  }

  private async stage(item: Item<On>, lane: Lane<On>, space: Place): Promise<void> {
    const { card, allowance } = lane;
    allowance.taken();
    const staged = await item.work.stage?.(space);
    const used = card.shrink(
      space,
      sum(staged?.slots ?? [], ({ length }) => length),
    );
    item.onCard = { lane, since: performance.now() };
    const answer = staged ? card.run(staged.slots) : Promise.resolve('unanswered' as const);
    void answer.then((ms) => {
      allowance.returned();
      if (item.onCard && staged && ms !== 'unanswered') {
        if (item.overtaken < this.capacity / 2) allowance.keptUp();
        item.onCard = undefined;
        const help = { staged: { ...staged, ms: staged.ms + ms }, card };
        item.next = () => item.work.run(help).finally(() => card.shrink(used, 0));
      } else {
        card.shrink(used, 0);
        this.takeBack(item);
      }
      this.advance();
    });
  }
}
