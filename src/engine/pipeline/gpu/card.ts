import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { addon, builtFile } from '../../base/addon.js';
import { messageOf } from '../../base/errors.js';
import { MIB } from '../../base/units.js';
import type { Place } from '../../codecs/gpu-codec.js';
import { FreeSpace } from '../../runtime/free-space.js';

const REGION_BYTES = { least: 64 * MIB, most: 1024 * MIB };
/** Each block that a card may hold has this much of its region, for `kBlocksInFlight` at most. */
const BYTES_PER_BLOCK = 32 * MIB;
/** A block is staged in the larger space if that is free. A usual one fits the smaller. */
const SPACE_BYTES = [48 * MIB, 26 * MIB];
/** A card that owes an answer, and gives none for this long, has hung. */
const DEADLINE_MS = 30_000;
/** The driver may have to compile the kernels for a newer card. */
const DEADLINES_TO_START = 4;
/** A deadline is counted in ticks, so that the time for which a job was suspended is left out. */
const TICKS_PER_DEADLINE = 10;

interface RegionFunctions {
  openRegion(bytes: number): { region: number; descriptor: number };
  closeRegion(region: number): void;
}

export interface CardEvents {
  /** The driver has said how many cards there are. Returns the memory that each may pin. */
  counted(cards: number): number;
  ready?(card: Card): void;
  failed?(card: Card): void;
}

/** The milliseconds that a card spent on some slots, or that it left them to the CPU. */
export type Answer = number | 'unanswered';

/** One card, which a process of its own runs: see native/gpu/server/main.cpp. */
export class Card {
  /** The driver has counted it. */
  isFound = false;
  name?: string;
  failure?: string;
  /** The most blocks that it may hold. */
  capacity = 0;
  /** The time for which it held any work. */
  busyMs = 0;
  /** The source bytes of the results that were used. */
  doneBytes = 0;
  /** Resolves once it is ready, or has failed or been closed. */
  readonly started: Promise<void>;

  private hasStarted!: () => void;
  private process?: ChildProcessByStdio<Writable, Readable, null>;
  private region?: number;
  private free = new FreeSpace(0);
  private readonly owed = new Map<number, (answer: Answer) => void>();
  private isReady = false;
  private isClosed = false;
  private lastNews = 0;
  private silentTicks = 0;
  private watchdog?: NodeJS.Timeout;

  constructor(
    readonly index: number,
    private readonly events: CardEvents,
  ) {
    this.started = new Promise((resolve) => (this.hasStarted = resolve));
    try {
      this.start();
    } catch (error) {
      queueMicrotask(() => this.fail(messageOf(error)));
    }
  }

  get isUsable(): boolean {
    return this.isReady && !this.isClosed;
  }

  /** Returns a space to stage a block in, if the card has one. */
  reserve(): Place | undefined {
    for (const length of SPACE_BYTES) {
      const offset = this.free.take(length);
      if (offset !== undefined) return { region: this.region as number, offset, length };
    }
    return undefined;
  }

  /** Takes back all but the first `length` bytes of a space, and returns those. */
  shrink(space: Place, length: number): Place {
    this.free.shrink(space.offset, space.length, length);
    return { ...space, length };
  }

  /** It always resolves, by the deadline at the latest. */
  async run(slots: Place[]): Promise<Answer> {
    if (!this.isUsable) return 'unanswered';
    if (this.owed.size === 0) this.lastNews = performance.now();
    this.process?.stdin.write(slots.map(({ offset }) => `${offset}\n`).join(''));
    const answers = await Promise.all(
      slots.map(({ offset }) => new Promise<Answer>((resolve) => this.owed.set(offset, resolve))),
    );
    return answers.reduce((sum, one) =>
      sum === 'unanswered' || one === 'unanswered' ? 'unanswered' : sum + one,
    );
  }

  fail(reason: string): void {
    if (this.isClosed) return;
    this.failure = reason;
    this.stop();
    this.events.failed?.(this);
  }

  /** Results that the card has given stay readable until this. */
  close(): void {
    this.stop();
    if (this.region !== undefined) addon<RegionFunctions>().closeRegion(this.region);
  }

  /** Nothing waits for the process, since one that is stuck in the driver may never end. */
  private stop(): void {
    this.isClosed = true;
    clearInterval(this.watchdog);
    this.process?.kill('SIGKILL');
    this.process?.stdin.destroy();
    this.process?.stdout.destroy();
    this.process?.unref();
    for (const answer of this.owed.values()) answer('unanswered');
    this.owed.clear();
    this.hasStarted();
  }

  private start(): void {
    const program = builtFile(process.env.COLDFRAME_GPU_PROGRAM ?? 'coldframe-gpu');
    if (!existsSync(program)) throw new Error('this build has no CUDA support');
    const { region, descriptor } = addon<RegionFunctions>().openRegion(REGION_BYTES.most);
    this.region = region;
    const child = spawn(program, [String(this.index)], {
      stdio: ['pipe', 'pipe', 'ignore', descriptor],
    }) as ChildProcessByStdio<Writable, Readable, null>;
    child.on('error', (error) => this.fail(`the GPU's process did not start: ${error.message}`));
    // One that did not start may have no pipes, and Node would send its signals to our own group.
    if (child.pid === undefined) return;
    this.process = child;
    child.on('close', (code, signal) =>
      this.fail(`the GPU's process crashed (${signal ?? `exit code ${code}`})`),
    );
    // A write fails only once the process has ended, which is reported above.
    child.stdin.on('error', () => undefined);
    createInterface({ input: child.stdout }).on('line', (line) => this.hear(line));

    const deadlineMs = Number(process.env.COLDFRAME_GPU_DEADLINE_MS ?? DEADLINE_MS);
    this.watchdog = setInterval(() => {
      this.silentTicks = this.isReady && this.owed.size === 0 ? 0 : this.silentTicks + 1;
      const deadlines = this.isReady ? 1 : DEADLINES_TO_START;
      if (this.silentTicks > deadlines * TICKS_PER_DEADLINE)
        this.fail(`the GPU gave no answer in ${(deadlines * deadlineMs) / 1000} s`);
    }, deadlineMs / TICKS_PER_DEADLINE);
  }

  private hear(line: string): void {
    if (this.isClosed) return;
    this.silentTicks = 0;
    const [word] = line.split(' ', 1);
    const rest = line.slice(`${word} `.length);
    if (word === 'cards') this.shareMemory(this.events.counted(Number(rest)));
    else if (word === 'name') this.name = rest;
    else if (word === 'failed') this.fail(rest);
    else if (word === 'done' || word === 'declined') this.answer(Number(rest), word === 'done');
    else if (word === 'ready') {
      this.isReady = true;
      this.events.ready?.(this);
      this.hasStarted();
    }
  }

  private shareMemory(wanted: number): void {
    this.isFound = true;
    const bytes = Math.min(Math.max(wanted, REGION_BYTES.least), REGION_BYTES.most);
    this.capacity = Math.floor(bytes / BYTES_PER_BLOCK);
    this.free = new FreeSpace(this.capacity * BYTES_PER_BLOCK);
    this.process?.stdin.write(`${this.capacity * BYTES_PER_BLOCK}\n`);
  }

  private answer(offset: number, isDone: boolean): void {
    const now = performance.now();
    const ms = now - this.lastNews;
    this.lastNews = now;
    this.busyMs += ms;
    this.owed.get(offset)?.(isDone ? ms : 'unanswered');
    this.owed.delete(offset);
  }
}
