import { MIB } from '../../base/units.js';
import { systemMemory } from '../../runtime/memory-budget.js';

const DEFAULT_GRAMMAR_MEMORY = 900 * MIB;
/** Node itself, the pool, and files that have been read ahead. */
const FIXED_BYTES = 128 * MIB;
const SMALLEST_BLOCK = MIB / 4;
const LARGEST_BLOCK = 4 * MIB;
const SPARE_BYTES_PER_BLOCK_BYTE = 64;
const SMALLEST_SPARE = SMALLEST_BLOCK * SPARE_BYTES_PER_BLOCK_BYTE;
/** A builder's thread, and its buffers, private grammar and tables when all of a block is new. */
const BUILDER_BYTES = 16 * MIB;
const BUILDER_BYTES_PER_BLOCK_BYTE = 16;

export interface GrammarBudget {
  blockBytes: number;
  /** The rules and tables at which a generation is sealed. */
  generationBytes: number;
  builders: number;
}

export function defaultGrammarMemory(): number {
  return Math.min(DEFAULT_GRAMMAR_MEMORY, systemMemory());
}

/** Only `builders` may depend on the thread count: the other two shape the archive. */
export function grammarBudget(threads: number, memory = defaultGrammarMemory()): GrammarBudget {
  const spare = Math.max(memory - FIXED_BYTES, SMALLEST_SPARE);
  const blockBytes = Math.min(
    2 ** Math.floor(Math.log2(spare / SPARE_BYTES_PER_BLOCK_BYTE)),
    LARGEST_BLOCK,
  );
  const builderBytes = BUILDER_BYTES + BUILDER_BYTES_PER_BLOCK_BYTE * blockBytes;
  const affordable = Math.max(1, Math.floor(spare / 2 / builderBytes));
  return {
    blockBytes,
    generationBytes: Math.floor(spare / 2),
    builders: Math.min(threads, affordable),
  };
}
