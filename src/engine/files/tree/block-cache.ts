/** What keeping even an empty block is taken to cost. */
const LEAST_COST = 4096;

/** Decoded bytes, and the memory that they occupy. */
export interface Block {
  bytes: Uint8Array;
  cost: number;
  release?(): void;
}

interface Slot {
  loading: Promise<Block>;
  block?: Block;
  users: number;
}

/** Decoded frames and rebuilt segments. Each is made once, however many reads wait for it. */
export class BlockCache {
  /** The least recently used come first. */
  private readonly slots = new Map<string, Slot>();
  private cost = 0;

  constructor(readonly capacity: number) {}

  has(key: string): boolean {
    return this.slots.has(key);
  }

  /** The bytes last until `use` returns. A failure is not kept, as a drive's may pass. */
  async use(
    key: string,
    load: () => Promise<Block>,
    use: (bytes: Uint8Array) => void,
  ): Promise<void> {
    const slot = this.slots.get(key) ?? { loading: load(), users: 0 };
    this.slots.delete(key);
    this.slots.set(key, slot);
    slot.users++;
    try {
      const block = await slot.loading;
      if (!slot.block) this.cost += Math.max(LEAST_COST, block.cost);
      slot.block = block;
      use(block.bytes);
    } finally {
      if (--slot.users === 0 && !slot.block) this.slots.delete(key);
      this.trim();
    }
  }

  private trim(): void {
    if (this.cost <= this.capacity) return;
    for (const [key, { block, users }] of this.slots) {
      if (!block || users > 0) continue;
      this.slots.delete(key);
      block.release?.();
      if ((this.cost -= Math.max(LEAST_COST, block.cost)) <= this.capacity) return;
    }
  }
}
