import type { PlacedRow, TableRow } from '../contract/archive.js';
import { type IdRange, merged } from '../contract/id-ranges.js';
import { type Page, PAGE_ROWS } from '../contract/paging.js';
import type { Selection, TableFilter, TableQuery } from '../contract/requests.js';
import { hasWildcard, selectingMatcher } from '../engine/base/globs.js';
import { ColdframeError } from '../engine/index.js';
import type { EntryOutline } from '../engine/inspect/outline.js';
import { type FileTree, type Names, type TreeNode, treeOf } from './file-tree.js';
import { addNode, FilteredTree, noTotals, type Totals } from './filtered-tree.js';
import { listLayout, type RowLayout, TreeLayout } from './row-layout.js';
import { RowOrder } from './row-order.js';

const NOT_ASCII = /[\u0080-\uffff]/;

/** At first, folders are open level by level for as long as that shows no more rows than this. */
const FIRST_ROWS = 100;

/** Searching ignores case and how an accent is encoded. */
export function searchable(text: string): string {
  return (NOT_ASCII.test(text) ? text.normalize() : text).toLowerCase();
}

function foldersOpenAtFirst({ tops }: FileTree): Set<TreeNode> {
  const open = new Set<TreeNode>();
  let rows = tops.length;
  for (let level = tops; level.length > 0;) {
    const folders = level.filter(({ type }) => type === 'folder');
    // One closed folder, with nothing beside it, is no overview.
    const isAlone = rows === open.size + 1;
    rows += folders.reduce((sum, { children }) => sum + (children?.length ?? 0), 0);
    if (rows > FIRST_ROWS && !isAlone) break;
    for (const folder of folders) open.add(folder);
    level = folders.flatMap(({ children }) => children ?? []);
  }
  return open;
}

function isFiltering({ search, kind, status }: TableFilter): boolean {
  return search.trim() !== '' || kind !== null || status !== null;
}

/** Keeps the last result. */
class Latest<Value> {
  private kept?: { key: string; value: Value };

  get(inputs: unknown, make: () => Value): Value {
    const key = JSON.stringify(inputs);
    if (this.kept?.key !== key) this.kept = { key, value: make() };
    return this.kept.value;
  }
}

/** A commit's names, filtered, sorted and folded here so that the window holds only a page. */
export class Table {
  private readonly tree: FileTree;
  private readonly openAtFirst: Set<TreeNode>;
  private searchPaths?: string[];
  private unfiltered?: FilteredTree;
  private readonly filtering = new Latest<FilteredTree>();
  private readonly sorting = new Latest<RowOrder>();
  private readonly folding = new Latest<RowLayout>();

  constructor(names: Names) {
    this.tree = treeOf(names);
    this.openAtFirst = foldersOpenAtFirst(this.tree);
  }

  page(query: TableQuery, offset: number): Page<TableRow> {
    const layout = this.layoutOf(query);
    const rows = layout.slice(offset, offset + PAGE_ROWS).map((node) => this.rowOf(query, node));
    return { total: layout.total, rows };
  }

  /** The row that lies `by` rows from a node's, or from just above the first. */
  seek(query: TableQuery, id: number | null, by: number): PlacedRow | null {
    const layout = this.layoutOf(query);
    const from = id === null ? -1 : this.indexOf(query, id);
    const index = Math.max(0, Math.min(from + by, layout.total - 1));
    const [node] = layout.slice(index, index + 1);
    return node ? { index, row: this.rowOf(query, node) } : null;
  }

  /** The rows from one node's to another's. An open folder counts only if all its rows do. */
  span(query: TableQuery, from: number, to: number): IdRange[] {
    const layout = this.layoutOf(query);
    const ends = [from, to].map((id) => Math.max(0, this.indexOf(query, id)));
    const [start, end] = [Math.min(...ends), Math.max(...ends) + 1];
    const [next] = query.flat ? [] : layout.slice(end, end + 1);
    return merged(
      layout
        .slice(start, end)
        .filter((node) => !next || next.id < node.id || next.id >= node.end)
        .map((node) => [node.id, node.end]),
    );
  }

  /** Does ahead of time what would slow the first search. */
  prepareSearch(): string[] {
    // With its slash, a folder is found by "sub-02/" as its files are.
    return (this.searchPaths ??= this.tree.nodes.map(({ type, path }) =>
      searchable(type === 'folder' ? `${path}/` : path),
    ));
  }

  /** A row with its sums, its entry (a series' first file's), and why it is left out if it is. */
  describe(
    query: TableQuery,
    id: number,
  ): { row: TableRow; entry: EntryOutline | null; omitted: string | null } {
    const node = this.nodeAt(id);
    const { entry } = this.membersOf(query, node)[0] ?? node;
    return { row: this.rowOf(query, node), entry, omitted: node.omission?.reason ?? null };
  }

  /**
   * The topmost of the nodes that are selected with all below them. What the filter hides is not
   * selected, so a folder that holds any of that gives way to the rest of its contents.
   */
  selected({ filter, ranges }: Selection): TreeNode[] {
    const filtered = this.filtered(filter);
    const chosen: TreeNode[] = [];
    for (const [start, end] of merged(ranges)) {
      for (let node = this.tree.nodes[start]; node && node.id < end;) {
        const shown = filtered.shows(node);
        const whole =
          node.end <= end && node.type !== 'series' && !filtered.totalsOf(node)?.partial;
        if (shown && whole) chosen.push(node);
        node = this.tree.nodes[shown && !whole ? node.id + 1 : node.end];
      }
    }
    return chosen;
  }

  /** A node and all below it. */
  within({ id, end }: TreeNode): TreeNode[] {
    return this.tree.nodes.slice(id, end);
  }

  entriesIn(selection: Selection): (EntryOutline | null)[] {
    return this.selected(selection).flatMap((top) => this.within(top).map(({ entry }) => entry));
  }

  totalsOf(selection: Selection): Totals {
    const filtered = this.filtered(selection.filter);
    const sum = noTotals();
    for (const node of this.selected(selection)) addNode(sum, node, filtered.totalsOf(node));
    return sum;
  }

  private nodeAt(id: number): TreeNode {
    const node = this.tree.nodes[id];
    if (!node) throw new ColdframeError('failed', 'That row is no longer in the table.');
    return node;
  }

  /** The place of a node's row or, if it has none, of the nearest one above it in the tree. */
  private indexOf(query: TableQuery, id: number): number {
    const layout = this.layoutOf(query);
    for (let node: TreeNode | null = this.nodeAt(id); node; node = node.parent) {
      const index = layout.indexOf(node);
      if (index >= 0) return index;
    }
    return -1;
  }

  private membersOf({ filter }: TableQuery, node: TreeNode): TreeNode[] {
    if (node.type !== 'series') return [];
    const filtered = this.filtered(filter);
    return node.children?.filter((member) => filtered.shows(member)) ?? [];
  }

  private rowOf(query: TableQuery, node: TreeNode): TableRow {
    const filtered = this.filtered(query.filter);
    const totals = filtered.totalsOf(node);
    const figures = filtered.figuresOf(node);
    const members = this.membersOf(query, node);
    const { path, entry } = members[0] ?? node;
    const above: number[] = [];
    for (let parent = node.parent; parent; parent = parent.parent) {
      if (filtered.hasRow(parent)) above.unshift(parent.id);
    }
    const { files, folders, links, omitted } = totals ?? noTotals();
    return {
      id: node.id,
      end: node.end,
      above,
      type: node.type,
      path,
      lastPath: members.at(-1)?.path ?? null,
      format: entry?.format ?? '',
      kind: figures.kind,
      mode: figures.mode,
      originalBytes: figures.originalBytes,
      frameBytes: figures.frameBytes,
      modelBytes: figures.modelBytes,
      payloadBytes: figures.payloadBytes,
      otherBytes: figures.otherBytes,
      encodeMs: figures.encodeMs,
      recoveryMs: figures.recoveryMs,
      status: filtered.statusOf(node),
      contents: totals ? { files, folders, links, omitted } : null,
      partial: totals?.partial ?? false,
      open: this.layoutOf(query).isOpen(node),
    };
  }

  private filtered(filter: TableFilter): FilteredTree {
    const make = (): FilteredTree => {
      const wanted = searchable(filter.search.trim());
      const paths = wanted === '' ? null : this.prepareSearch();
      // Brackets may be part of a name, so text that reads as a glob is looked for as text too.
      const matches = hasWildcard(wanted) ? selectingMatcher(wanted) : undefined;
      return new FilteredTree(this.tree, filter, ({ id }) => {
        const path = paths?.[id];
        return (
          path === undefined ||
          path.includes(wanted) ||
          !!matches?.(path.replace(/\/$/, ''), path.endsWith('/'))
        );
      });
    };
    return isFiltering(filter) ? this.filtering.get(filter, make) : (this.unfiltered ??= make());
  }

  private layoutOf(query: TableQuery): RowLayout {
    return this.folding.get(query, () => {
      const { filter, sort, descending } = query;
      const filtered = this.filtered(filter);
      const order = this.sorting.get(
        [filter, sort, descending],
        () => new RowOrder(filtered, query),
      );
      if (!query.flat) {
        return new TreeLayout(this.tree, filtered, order, this.openness(query, filtered));
      }
      // In a list, a folder has a row only if it is empty or was searched for.
      const withFolders = isFiltering(filter);
      const listed = this.tree.nodes.filter(
        (node) => !node.children?.length || (withFolders && filtered.matches(node)),
      );
      return listLayout(order.of(listed));
    });
  }

  private openness(query: TableQuery, filtered: FilteredTree): (node: TreeNode) => boolean {
    const chosen = new Map(query.folded);
    const allOpen = query.allOpen ?? (isFiltering(query.filter) || null);
    return (node) =>
      chosen.get(node.id) ??
      (node.type === 'series'
        ? allOpen !== false && !!filtered.totalsOf(node)?.partial
        : (allOpen ?? this.openAtFirst.has(node)));
  }
}
