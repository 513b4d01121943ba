import type { Column, Figures, PlacedRow, TableRow } from '../contract/archive.js';
import { type IdRange, merged } from '../contract/id-ranges.js';
import { type Page, PAGE_ROWS } from '../contract/paging.js';
import type { Selection, TableFilter, TableQuery } from '../contract/requests.js';
import { CODED_MODES, DATA_KINDS } from '../contract/vocabulary.js';
import { ColdframeError, type FileReport } from '../engine/index.js';
import { type FileTree, type Names, type TreeNode, treeOf } from './file-tree.js';
import { addNode, FilteredTree, noTotals, rankOf, type Totals } from './filtered-tree.js';

const BLANK = -1;
const MODES_BY_NAME = CODED_MODES.toSorted();
const KINDS_BY_NAME = DATA_KINDS.toSorted();
const NO_FIGURES: Figures = noTotals();
const NOT_ASCII = /[\u0080-\uffff]/;

/** At first, folders are open level by level for as long as that shows no more rows than this. */
const FIRST_ROWS = 100;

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

interface Rows {
  filtered: FilteredTree;
  lines: TreeNode[];
  isOpen: (node: TreeNode) => boolean;
}

/** A commit's names, filtered, sorted and folded here so that the window holds only a page. */
export class Table {
  private readonly tree: FileTree;
  private readonly openAtFirst: Set<TreeNode>;
  private searchPaths?: string[];
  private readonly filtering = new Latest<FilteredTree>();
  private readonly sorting = new Latest<Map<TreeNode[], TreeNode[]>>();
  private readonly folding = new Latest<Rows>();

  constructor(names: Names) {
    this.tree = treeOf(names);
    this.openAtFirst = foldersOpenAtFirst(this.tree);
  }

  page(query: TableQuery, offset: number): Page<TableRow> {
    const { lines } = this.rowsOf(query);
    const rows = lines.slice(offset, offset + PAGE_ROWS).map((node) => this.rowOf(query, node));
    return { total: lines.length, rows };
  }

  /** The row that lies `by` rows from a node's, or from just above the first. */
  seek(query: TableQuery, id: number | null, by: number): PlacedRow | null {
    const { lines } = this.rowsOf(query);
    const from = id === null ? -1 : this.indexOf(query, id);
    const index = Math.max(0, Math.min(from + by, lines.length - 1));
    const node = lines[index];
    return node ? { index, row: this.rowOf(query, node) } : null;
  }

  /** The rows from one node's to another's. An open folder counts only if all its rows do. */
  span(query: TableQuery, from: number, to: number): IdRange[] {
    const { lines } = this.rowsOf(query);
    const ends = [from, to].map((id) => Math.max(0, this.indexOf(query, id)));
    const [first, last] = [Math.min(...ends), Math.max(...ends)];
    const next = query.flat ? undefined : lines[last + 1];
    return merged(
      lines
        .slice(first, last + 1)
        .filter(({ id, end }) => !next || next.id < id || next.id >= end)
        .map(({ id, end }) => [id, end]),
    );
  }

  /** A row with its sums, its entry (a series' first file's), and why it is left out if it is. */
  describe(
    query: TableQuery,
    id: number,
  ): { row: TableRow; entry: FileReport | null; omitted: string | null } {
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
    const { lines } = this.rowsOf(query);
    for (let node: TreeNode | null = this.nodeAt(id); node; node = node.parent) {
      const index = lines.indexOf(node);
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
    const { filtered, isOpen } = this.rowsOf(query);
    const totals = filtered.totalsOf(node);
    const figures = figuresOf(filtered, node);
    const members = this.membersOf(query, node);
    const { path, entry } = members[0] ?? node;
    const above: number[] = [];
    for (let parent = node.parent; parent; parent = parent.parent) {
      if (!isLoneFile(filtered, parent)) above.unshift(parent.id);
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
      status: (totals ?? node).status,
      contents: totals ? { files, folders, links, omitted } : null,
      partial: totals?.partial ?? false,
      open: !query.flat && files + folders + links + omitted > 0 ? isOpen(node) : null,
    };
  }

  private filtered(filter: TableFilter): FilteredTree {
    return this.filtering.get(filter, () => {
      const wanted = searchable(filter.search.trim());
      if (wanted === '') return new FilteredTree(this.tree, filter, () => true);
      // With its slash, a folder is found by "sub-02/" as its files are.
      const paths = (this.searchPaths ??= this.tree.nodes.map(({ type, path }) =>
        searchable(type === 'folder' ? `${path}/` : path),
      ));
      return new FilteredTree(this.tree, filter, ({ id }) => paths[id]?.includes(wanted) === true);
    });
  }

  private rowsOf(query: TableQuery): Rows {
    return this.folding.get(query, () => {
      const filtered = this.filtered(query.filter);
      const isOpen = this.openness(query, filtered);
      const lines = query.flat
        ? this.listed(query, filtered)
        : this.nested(query, filtered, isOpen);
      return { filtered, lines, isOpen };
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

  /** A folder has a row here only if it is empty or was searched for. */
  private listed(query: TableQuery, filtered: FilteredTree): TreeNode[] {
    const withFolders = isFiltering(query.filter);
    const nodes = this.tree.nodes.filter((node) =>
      node.children?.length ? withFolders && filtered.matches(node) : filtered.shows(node),
    );
    return sorted(nodes, query, filtered);
  }

  private nested(query: TableQuery, filtered: FilteredTree, isOpen: Rows['isOpen']): TreeNode[] {
    const { filter, sort, descending } = query;
    const orders = this.sorting.get([filter, sort, descending], () => new Map());
    const lines: TreeNode[] = [];
    const visit = (siblings: TreeNode[]): void => {
      let order = orders.get(siblings);
      if (!order) {
        const shown = siblings.filter((node) => filtered.shows(node));
        orders.set(siblings, (order = sorted(shown, query, filtered)));
      }
      for (const node of order) {
        const lone = isLoneFile(filtered, node);
        if (!lone) lines.push(node);
        if (node.children && (lone || isOpen(node))) visit(node.children);
      }
    };
    visit(this.tree.tops);
    return lines;
  }
}

/** A series of which one file is shown has no row of its own. */
function isLoneFile(filtered: FilteredTree, node: TreeNode): boolean {
  return node.type === 'series' && filtered.totalsOf(node)?.files === 1;
}

function figuresOf(filtered: FilteredTree, node: TreeNode): Figures {
  return (node.type === 'file' ? node.entry : filtered.totalsOf(node)) ?? NO_FIGURES;
}

/** The nodes come in order of name, and ties stay so. */
function sorted(nodes: TreeNode[], query: TableQuery, filtered: FilteredTree): TreeNode[] {
  const { sort, descending } = query;
  if (sort === 'path') return descending ? nodes.reverse() : nodes;
  const keyOf =
    sort === 'status'
      ? (node: TreeNode) => rankOf((filtered.totalsOf(node) ?? node).status)
      : (node: TreeNode) => SORT_KEYS[sort](figuresOf(filtered, node));
  const keys = nodes.map((node) => (descending ? -keyOf(node) : keyOf(node)));
  return nodes
    .map((_, index) => index)
    .sort((a, b) => (keys[a] as number) - (keys[b] as number))
    .map((index) => nodes[index] as TreeNode);
}
