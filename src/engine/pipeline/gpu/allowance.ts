const FIRST_BLOCKS = 2;
/** A card that cannot manage one block sits out this many, and twice as many each time after. */
const FIRST_REST = 32;

/**
 * How many blocks a card may hold. Staging a block that comes back too late is wasted work, so this
 * grows while the card keeps well up, and shrinks when it does not.
 */
export class Allowance {
  private blocks: number;
  private held = 0;
  private rest = FIRST_REST;
  private restsUntil = 0;
  /** Blocks that were given before the last cut are no reason for another. */
  private cutAt = 0;

  constructor(
    private readonly capacity: number,
    private readonly adapts: boolean,
  ) {
    this.blocks = adapts ? Math.min(FIRST_BLOCKS, capacity) : capacity;
  }

  /** Blocks are numbered in the order of their arrival. */
  admits(block: number): boolean {
    return this.held < this.blocks && block >= this.restsUntil;
  }

  taken(): void {
    this.held++;
  }

  returned(): void {
    this.held--;
  }

  keptUp(): void {
    this.blocks = Math.min(this.blocks + 1, this.capacity);
    this.rest = Math.max(this.rest / 2, FIRST_REST);
  }

  missed(block: number, nextBlock: number): void {
    if (!this.adapts || block < this.cutAt) return;
    this.cutAt = nextBlock;
    if (this.blocks === 1) {
      this.restsUntil = nextBlock + this.rest;
      this.rest *= 2;
    }
    this.blocks = Math.ceil(this.blocks / 2);
  }
}
