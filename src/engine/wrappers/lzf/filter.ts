// LZF, as h5py writes it. See docs/format/lzf.md.
import { addon } from '../../base/addon.js';
import type { Filter } from '../filter.js';

/** Documented in native/wrappers/lzf/lzf.h. */
interface LzfFunctions {
  decodeLzf(stored: Uint8Array, mostBytes: number): Uint8Array;
  lzfRecipe(stored: Uint8Array, content: Uint8Array): Uint8Array;
  rebuildLzf(content: Uint8Array, recipe: Uint8Array, mostBytes: number): Uint8Array;
}

const native = (): LzfFunctions => addon();

export const lzfFilter: Filter = {
  name: 'lzf',
  title: 'LZF',
  decode: (stored, _, mostBytes) => native().decodeLzf(stored, mostBytes),
  unwrap(stored, _, mostBytes) {
    const content = native().decodeLzf(stored, mostBytes);
    return { content, recipe: native().lzfRecipe(stored, content) };
  },
  rebuild: (content, _, recipe, mostBytes) => native().rebuildLzf(content, recipe, mostBytes),
};
