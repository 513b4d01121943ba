import type { Selection } from '../contract/requests.js';
import { ColdframeError } from '../engine/index.js';
import type { Table } from './table.js';

export function pathsToRestore(table: Table, selection: Selection): string[] {
  const held = table
    .selected(selection)
    .filter((node) => node.entry ?? table.within(node).some(({ entry }) => entry));
  // To the engine, no path means all.
  if (held.length === 0) {
    throw new ColdframeError('usage', 'The archive holds only the names of what is selected.');
  }
  return held.map(({ path }) => path);
}
