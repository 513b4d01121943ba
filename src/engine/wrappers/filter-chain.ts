// Runs a chunk through the filters of its array.
import { MAX_CHUNK_BYTES, type FilterUse } from '../layout/array.js';
import type { Filter } from './filter.js';
import { filterNamed } from './filters.js';

/** Between two filters, a chunk may be this many times as long as its samples, and a little more. */
const MOST_GROWTH = 2;
const SLACK_BYTES = 64 * 1024;

interface Step {
  filter: Filter;
  settings: number[];
  bit: number;
  /** The recipe that it made last. */
  earlier?: Uint8Array;
}

export interface UnwrappedChunk {
  /** It may be shorter than a whole chunk, as the last strip of a TIFF page is. */
  content: Uint8Array;
  /** One for each filter that was applied, in the order in which they are rebuilt. */
  recipes: Uint8Array[];
}

export class FilterChain {
  private readonly steps: Step[];
  private readonly mostBytes: number;

  constructor(
    uses: FilterUse[],
    readonly chunkBytes: number,
  ) {
    this.steps = uses.map(([name, ...settings], index) => ({
      filter: filterNamed(name),
      settings,
      bit: 2 ** index,
    }));
    this.mostBytes = Math.min(MOST_GROWTH * chunkBytes + SLACK_BYTES, MAX_CHUNK_BYTES);
  }

  recipeCount(skipped: number): number {
    return this.applied(skipped).length;
  }

  decode(stored: Uint8Array, skipped: number): Uint8Array {
    return this.undo(stored, skipped, ({ filter, settings }, bytes, mostBytes) =>
      filter.decode(bytes, settings, mostBytes),
    );
  }

  unwrap(stored: Uint8Array, skipped: number): UnwrappedChunk {
    const recipes: Uint8Array[] = [];
    const content = this.undo(stored, skipped, (step, bytes, mostBytes) => {
      const unwrapped = step.filter.unwrap(bytes, step.settings, mostBytes, step.earlier);
      recipes.unshift((step.earlier = unwrapped.recipe));
      return unwrapped.content;
    });
    return { content, recipes };
  }

  rebuild({ content, recipes }: UnwrappedChunk, skipped: number): Uint8Array {
    return this.applied(skipped).reduce(
      (bytes, { filter, settings }, index) =>
        filter.rebuild(bytes, settings, recipes[index] as Uint8Array, this.mostBytes),
      content,
    );
  }

  private applied(skipped: number): Step[] {
    return skipped === 0 ? this.steps : this.steps.filter(({ bit }) => !(skipped & bit));
  }

  private undo(
    stored: Uint8Array,
    skipped: number,
    undoStep: (step: Step, bytes: Uint8Array, mostBytes: number) => Uint8Array,
  ): Uint8Array {
    const requireWithin = (bytes: Uint8Array, limit: number): Uint8Array => {
      if (bytes.length > limit) throw new Error('it holds more than its array says');
      return bytes;
    };
    const content = this.applied(skipped).reduceRight(
      (bytes, step, index) =>
        undoStep(
          step,
          requireWithin(bytes, this.mostBytes),
          index === 0 ? this.chunkBytes : this.mostBytes,
        ),
      stored,
    );
    return requireWithin(content, this.chunkBytes);
  }
}
