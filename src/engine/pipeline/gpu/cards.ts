import { MIB } from '../../base/units.js';
import { Card, type CardEvents } from './card.js';

/** The cards' share of a job's spare memory. The threads' caches may take the rest. */
const CARDS_SHARE = 1 / 2;
/** An allowance for a card's process, with the driver in it. */
const PROCESS_BYTES = 256 * MIB;
/** The blocks that wait for a card take half as much again as it pins. */
const BYTES_PER_PINNED_BYTE = 1.5;
/** With less than this, a card holds too few blocks to be of use. */
const LEAST_PINNED_BYTES = 128 * MIB;

/** How many cards a job can start within its memory budget. */
export function cardsAfforded(spareBytes: number): number {
  const leastBytes = PROCESS_BYTES + BYTES_PER_PINNED_BYTE * LEAST_PINNED_BYTES;
  return Math.floor((CARDS_SHARE * spareBytes) / leastBytes);
}

/** Starts the visible cards, up to `most` but at least the first, in the background. */
export class Cards {
  readonly all: Card[] = [];

  constructor(spareBytes: number, most = Infinity, listeners: Omit<CardEvents, 'counted'> = {}) {
    const events: CardEvents = {
      ...listeners,
      counted: (count) => {
        while (this.all.length < Math.min(count, most))
          this.all.push(new Card(this.all.length, events));
        const eachBytes = (CARDS_SHARE * spareBytes) / this.all.length;
        return (eachBytes - PROCESS_BYTES) / BYTES_PER_PINNED_BYTE;
      },
    };
    this.all.push(new Card(0, events));
  }

  /** The first is started before it is known whether there is any. */
  get found(): Card[] {
    return this.all.filter(({ isFound }) => isFound);
  }

  get usable(): Card[] {
    return this.all.filter(({ isUsable }) => isUsable);
  }

  /** Resolves once each is ready or has failed. The first tells of the others before that. */
  async started(): Promise<void> {
    for (const card of this.all) await card.started;
  }

  /** Cards of one model are told apart by their numbers. */
  nameOf({ name = 'GPU', index }: Card): string {
    return this.all.length > 1 ? `${name} (card ${index})` : name;
  }

  close(): void {
    for (const card of this.all) card.close();
  }
}
