import { Card, type CardEvents } from './card.js';

/** This share of a job's working memory may be pinned. The blocks that wait take half as much again. */
export const PINNED_SHARE = 1 / 4;

/** Starts every visible card, in the background. */
export class Cards {
  readonly all: Card[] = [];

  constructor(workingBytes: number, listeners: Omit<CardEvents, 'counted'> = {}) {
    const events: CardEvents = {
      ...listeners,
      counted: (count) => {
        while (this.all.length < count) this.all.push(new Card(this.all.length, events));
        return (PINNED_SHARE * workingBytes) / count;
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
