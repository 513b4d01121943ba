import type { Column, Figures } from '../contract/archive.js';
import type { TableQuery } from '../contract/requests.js';
import { DATA_KINDS } from '../contract/vocabulary.js';
import { CODED_MODES } from '../engine/modes.js';
import type { TreeNode } from './file-tree.js';
import { type FilteredTree, rankOf } from './filtered-tree.js';

const BLANK = -1;
const MODES_BY_NAME = CODED_MODES.toSorted();
const KINDS_BY_NAME = DATA_KINDS.toSorted();

/** A number for each column, since numbers sort much faster than text. */
const SORT_KEYS: Record<Exclude<Column, 'path' | 'status'>, (figures: Figures) => number> = {
  kind: ({ kind }) => (kind ? KINDS_BY_NAME.indexOf(kind) : BLANK),
  mode: ({ mode }) => (mode ? MODES_BY_NAME.indexOf(mode) : BLANK),
  originalBytes: (file) => file.originalBytes,
  frameBytes: (file) => file.frameBytes,
  ratio: (file) => (file.frameBytes > 0 ? file.originalBytes / file.frameBytes : BLANK),
  encodeMs: (file) => file.encodeMs ?? BLANK,
  recoveryMs: (file) => file.recoveryMs ?? BLANK,
};

/** A stable sort. The keys alone are sorted natively, and each item then looks up its place. */
function sortedByKey<Item>(items: Item[], keys: Float64Array): Item[] {
  const ordered = keys.toSorted();
  const taken = new Uint32Array(items.length);
  const result = items.slice();
  items.forEach((item, index) => {
    const key = keys[index] as number;
    let low = 0;
    for (let high = items.length; low < high;) {
      const middle = (low + high) >> 1;
      if ((ordered[middle] as number) < key) low = middle + 1;
      else high = middle;
    }
    result[low + (taken[low] as number)++] = item;
  });
  return result;
}

/** Sorts a list of nodes when it is first asked for, so that rows out of view cost nothing. */
export class RowOrder {
  private readonly orders = new Map<TreeNode[], TreeNode[]>();

  constructor(
    private readonly filtered: FilteredTree,
    private readonly query: Pick<TableQuery, 'sort' | 'descending'>,
  ) {}

  /** Those that are shown. They come in order of name, and ties stay so. */
  of(nodes: TreeNode[]): TreeNode[] {
    let order = this.orders.get(nodes);
    if (!order) {
      order = this.sorted(nodes.filter((node) => this.filtered.shows(node)));
      this.orders.set(nodes, order);
    }
    return order;
  }

  private sorted(nodes: TreeNode[]): TreeNode[] {
    const { filtered } = this;
    const { sort, descending } = this.query;
    if (sort === 'path') return descending ? nodes.reverse() : nodes;
    const keyOf = sort === 'status' ? null : SORT_KEYS[sort];
    const keys = new Float64Array(nodes.length);
    nodes.forEach((node, index) => {
      const key = keyOf ? keyOf(filtered.figuresOf(node)) : rankOf(filtered.statusOf(node));
      keys[index] = descending ? -key : key;
    });
    return sortedByKey(nodes, keys);
  }
}
