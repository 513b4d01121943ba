import { copyBytes } from '../base/bytes.js';
import { damage, type ColdframeError } from '../base/errors.js';
import type { ByteSource } from '../layout/byte-source.js';
import { segmentRecipes } from './recipe.js';
import type { SegmentRecipe, Wrapper } from './wrapper.js';

export interface SegmentWork {
  recipe: SegmentRecipe;
  window: Uint8Array;
}

/** Cuts a file's content, as it comes, into the windows that its recipe's segments need. */
export class WindowCutter {
  private readonly recipes: Iterator<SegmentRecipe, void>;
  private current?: SegmentWork;
  private filled = 0;
  private history = new Uint8Array();

  constructor(
    private readonly wrapper: Wrapper,
    recipe: ByteSource,
    private fileBytesLeft: number,
  ) {
    this.recipes = segmentRecipes(wrapper, recipe);
  }

  *cut(content: Uint8Array): Generator<SegmentWork, void> {
    for (let work; (work = this.current ??= this.next());) {
      const { window, recipe } = work;
      const part = content.subarray(0, window.length - this.filled);
      copyBytes(part, window, this.filled);
      this.filled += part.length;
      content = content.subarray(part.length);
      if (this.filled < window.length) return;
      const latest = window.subarray(recipe.historyBytes).subarray(-this.wrapper.historyBytes);
      this.history = Buffer.concat([this.history, latest]).subarray(-this.wrapper.historyBytes);
      this.current = undefined;
      yield work;
    }
    if (content.length > 0) throw this.fault('leaves content over');
  }

  /** The segments that need no more content, such as that of an empty file. */
  *finish(): Generator<SegmentWork, void> {
    yield* this.cut(new Uint8Array());
    if (this.current || this.fileBytesLeft > 0) throw this.fault('does not make all of it');
  }

  private next(): SegmentWork | undefined {
    const { done, value: recipe } = this.recipes.next();
    if (done) return undefined;
    const { historyBytes, contentBytes, rebuiltBytes } = recipe;
    if (historyBytes > this.history.length) throw this.fault('looks before its start');
    if ((this.fileBytesLeft -= rebuiltBytes) < 0) throw this.fault('makes it too long');
    const window = Buffer.allocUnsafeSlow(historyBytes + contentBytes);
    window.set(this.history.subarray(this.history.length - historyBytes));
    this.filled = historyBytes;
    return { recipe, window };
  }

  private fault(what: string): ColdframeError {
    return damage(`its ${this.wrapper.name} recipe ${what}`);
  }
}
