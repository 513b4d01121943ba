// A TIFF strip or tile of LZW. docs/format/lzw.md gives its recipe.
import { addon } from '../../base/addon.js';
import { NO_RECIPE, type Filter, type Unwrapped } from '../filter.js';

interface LzwFunctions {
  decodeLzw(stored: Uint8Array, mostBytes: number): Uint8Array;
  unwrapLzw(stored: Uint8Array, mostBytes: number, earlier: Uint8Array): Unwrapped;
  rebuildLzw(content: Uint8Array, recipe: Uint8Array, mostBytes: number): Uint8Array;
}

const lzw = (): LzwFunctions => addon<LzwFunctions>();

export const lzwFilter: Filter = {
  name: 'lzw',
  title: 'LZW',
  decode: (stored, _, mostBytes) => lzw().decodeLzw(stored, mostBytes),
  unwrap: (stored, _, mostBytes, earlier = NO_RECIPE) =>
    lzw().unwrapLzw(stored, mostBytes, earlier),
  rebuild: (content, _, recipe, mostBytes) => lzw().rebuildLzw(content, recipe, mostBytes),
};
