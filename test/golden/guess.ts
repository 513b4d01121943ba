import { prose } from './samples.js';
import { packing, type Recipe } from './valid.js';

export const HARDER: Record<string, Recipe> = {
  brotli: packing(() => ({ files: { 'notes.txt': prose(4000) } })),
};
