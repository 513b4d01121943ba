import type { Content } from './gzip/recipe.js';
import { MAX_HISTORY } from './gzip/script.js';
import { must } from './refusal.js';

/** Parts that come in order, as content whose reads go back no further than a segment's history. */
export function readForwards(parts: Iterable<Buffer>, size: number): Content {
  const coming = parts[Symbol.iterator]();
  let [held, start]: [Buffer, number] = [Buffer.alloc(0), 0];
  return {
    size,
    read(offset, length) {
      const taken = [held];
      for (let end = start + held.length; end < offset + length;) {
        const { done, value } = coming.next();
        must(!done, 'a recipe needs more content than there is');
        taken.push(value);
        end += value.length;
      }
      if (taken.length > 1) held = Buffer.concat(taken);
      const bytes = held.subarray(offset - start, offset - start + length);
      const dropped = Math.max(0, offset + length - MAX_HISTORY - start);
      [held, start] = [held.subarray(dropped), start + dropped];
      return bytes;
    },
  };
}
