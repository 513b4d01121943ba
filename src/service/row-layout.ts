// Which node stands in which row of the table.
import type { FileTree, TreeNode } from './file-tree.js';
import type { FilteredTree } from './filtered-tree.js';
import type { RowOrder } from './row-order.js';

export interface RowLayout {
  total: number;
  slice(start: number, end: number): TreeNode[];
  /** -1 for a node that has no row. */
  indexOf(node: TreeNode): number;
  /** Null for a row that cannot be opened. */
  isOpen(node: TreeNode): boolean | null;
}

export function listLayout(rows: TreeNode[]): RowLayout {
  return {
    total: rows.length,
    slice: (start, end) => rows.slice(start, end),
    indexOf: (node) => rows.indexOf(node),
    isOpen: () => null,
  };
}

/** It knows how many rows each node takes, so it finds a row without ordering those before it. */
export class TreeLayout implements RowLayout {
  total = 0;
  private readonly heights: Uint32Array;

  constructor(
    private readonly tree: FileTree,
    private readonly filtered: FilteredTree,
    private readonly order: RowOrder,
    private readonly wantsOpen: (node: TreeNode) => boolean,
  ) {
    const heights = (this.heights = new Uint32Array(tree.nodes.length));
    for (let id = heights.length - 1; id >= 0; id--) {
      const node = tree.nodes[id] as TreeNode;
      if (!filtered.shows(node)) continue;
      let height = 1;
      if (node.children && filtered.hasRow(node) && wantsOpen(node))
        height += heights[id] as number;
      heights[id] = height;
      if (node.parent) (heights[node.parent.id] as number) += height;
      else this.total += height;
    }
  }

  slice(start: number, end: number): TreeNode[] {
    const rows: TreeNode[] = [];
    let index = 0;
    const visit = (siblings: TreeNode[]): void => {
      for (const node of this.order.of(siblings)) {
        if (index >= end) return;
        const next = index + this.heightOf(node);
        if (next > start) {
          if (this.filtered.hasRow(node) && index++ >= start) rows.push(node);
          if (node.children && index < next) visit(node.children);
        }
        index = next;
      }
    };
    visit(this.tree.tops);
    return rows;
  }

  indexOf(node: TreeNode): number {
    if (!this.filtered.hasRow(node)) return -1;
    let index = 0;
    for (let at: TreeNode | null = node; at; at = at.parent) {
      if (at !== node && this.filtered.hasRow(at)) {
        if (!this.wantsOpen(at)) return -1;
        index++;
      }
      for (const sibling of this.order.of(at.parent?.children ?? this.tree.tops)) {
        if (sibling === at) break;
        index += this.heightOf(sibling);
      }
    }
    return index;
  }

  isOpen(node: TreeNode): boolean | null {
    return node.children?.some((child) => this.filtered.shows(child)) ? this.wantsOpen(node) : null;
  }

  private heightOf({ id }: TreeNode): number {
    return this.heights[id] as number;
  }
}
