// Notices reads that follow each other, within a file and from one file to the next in the catalog,
// and decodes ahead of them.
import { MIB } from '../../base/units.js';
import type { Decoder } from './decoder.js';
import type { Need } from './range-reader.js';

/** So many readers at once are told apart. */
const MOST_RUNS = 16;
/** A read this near the end of the last one continues it: some arrive out of order, or skip a little. */
const NEAR_BYTES = 2 * MIB;
/** Folders, links and files that a reader passes over may lie between two files. */
const NEAR_ENTRIES = 64;
/** A run earns one block of read-ahead for this much that it has read. */
const BYTES_PER_BLOCK_AHEAD = MIB;
/** What reading a file counts for, beside its bytes. */
const BYTES_PER_FILE = 64 * 1024;
/** Bounds the look through small files, and through what is cached already. */
const MOST_STEPS = 1024;

/** A place among the bytes of all files, in the catalog's order. */
export interface Place {
  id: number;
  offset: number;
}

/** What reading on from a place takes. An entry that takes nothing still counts as a step. */
export type StepsFrom = (place: Place) => AsyncIterator<{ id: number; need?: Need }, void>;

class Run {
  private bytes = 0;
  private bytesLeftInFile = 0;
  private steps?: ReturnType<StepsFrom>;
  private readonly ahead: (Place & { isStarted: boolean })[] = [];
  private started = 0;
  private isLooking = false;

  constructor(
    private place: Place,
    private readonly decoder: Decoder,
    private readonly stepsFrom: StepsFrom,
  ) {}

  get depth(): number {
    return Math.min(this.decoder.depth, Math.floor(this.bytes / BYTES_PER_BLOCK_AHEAD));
  }

  continuesInFile({ id, offset }: Place): boolean {
    return id === this.place.id && Math.abs(offset - this.place.offset) <= NEAR_BYTES;
  }

  continuesInNextFile({ id, offset }: Place): boolean {
    const passed = id - this.place.id;
    const isNext = passed > 0 && passed <= NEAR_ENTRIES;
    return isNext && offset <= NEAR_BYTES && this.bytesLeftInFile <= NEAR_BYTES;
  }

  advance({ id, offset }: Place, length: number, size: number): void {
    this.bytes += length + (id === this.place.id ? 0 : BYTES_PER_FILE);
    this.place = { id, offset: offset + length };
    this.bytesLeftInFile = size - this.place.offset;
    for (let step; (step = this.ahead[0]) && this.hasPassed(step); this.ahead.shift())
      this.started -= Number(step.isStarted);
    if (!this.isLooking && this.depth > 0) void this.lookAhead();
  }

  private hasPassed({ id, offset }: Place): boolean {
    return id < this.place.id || (id === this.place.id && offset <= this.place.offset);
  }

  private async lookAhead(): Promise<void> {
    this.isLooking = true;
    if (!this.steps || this.ahead.length === 0) this.steps = this.stepsFrom(this.place);
    try {
      while (this.started < this.depth && this.ahead.length < MOST_STEPS) {
        const { done, value } = await this.steps.next();
        if (done) break;
        const [block, offset = 0] = value.need ?? [];
        const step = { id: value.id, offset };
        if (this.hasPassed(step)) continue;
        const isStarted = block !== undefined && this.decoder.prefetch(block);
        this.ahead.push({ ...step, isStarted });
        this.started += Number(isStarted);
      }
    } catch {
      // The read that gets there will meet the same failure.
    }
    this.isLooking = false;
  }
}

export class ReadAhead {
  /** The latest comes first. */
  private runs: Run[] = [];

  constructor(
    private readonly decoder: Decoder,
    private readonly stepsFrom: StepsFrom,
  ) {}

  /** Notes a read of a file of this size, and says whether it is part of a long run. */
  note(place: Place, length: number, size: number): boolean {
    const run =
      this.runs.find((one) => one.continuesInFile(place)) ??
      this.runs.find((one) => one.continuesInNextFile(place)) ??
      new Run(place, this.decoder, this.stepsFrom);
    if (run !== this.runs[0])
      this.runs = [run, ...this.runs.filter((other) => other !== run)].slice(0, MOST_RUNS);
    run.advance(place, length, size);
    return run.depth > 0;
  }
}
