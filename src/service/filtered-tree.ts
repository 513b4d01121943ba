import { type Contents, type Figures, STATUSES, type Status } from '../contract/archive.js';
import type { TableFilter } from '../contract/requests.js';
import type { FileTree, TreeNode } from './file-tree.js';

/** What passes the filter in a folder or series. */
export interface Totals extends Figures, Contents {
  /** The worst one. */
  status: Status | null;
  /** Whether the filter hides anything in it. */
  partial: boolean;
}

const RANKS = Object.fromEntries(STATUSES.map((status, rank) => [status, rank])) as Record<
  Status,
  number
>;

/** The worst first. */
export function rankOf(status: Status | null): number {
  return status === null ? STATUSES.length : RANKS[status];
}

export function noTotals(): Totals {
  return {
    kind: null,
    mode: null,
    originalBytes: 0,
    frameBytes: 0,
    modelBytes: 0,
    payloadBytes: 0,
    otherBytes: 0,
    encodeMs: null,
    recoveryMs: null,
    files: 0,
    folders: 0,
    links: 0,
    omitted: 0,
    status: null,
    partial: false,
  };
}

const NO_FIGURES: Figures = noTotals();

function addFiles(sum: Totals, figures: Figures, files: number): void {
  if (files === 0) return;
  if (sum.kind !== figures.kind) sum.kind = sum.files === 0 ? figures.kind : null;
  if (sum.mode !== figures.mode) sum.mode = sum.files === 0 ? figures.mode : null;
  sum.files += files;
  sum.originalBytes += figures.originalBytes;
  sum.frameBytes += figures.frameBytes;
  sum.modelBytes += figures.modelBytes;
  sum.payloadBytes += figures.payloadBytes;
  sum.otherBytes += figures.otherBytes;
  if (figures.encodeMs !== null) sum.encodeMs = (sum.encodeMs ?? 0) + figures.encodeMs;
  if (figures.recoveryMs !== null) sum.recoveryMs = (sum.recoveryMs ?? 0) + figures.recoveryMs;
}

/** Adds a node, with the totals of what lies below it. */
export function addNode(sum: Totals, node: TreeNode, below: Totals | undefined): void {
  if (node.type === 'file' && node.entry) addFiles(sum, node.entry, 1);
  else if (node.type === 'folder') sum.folders++;
  else if (node.type === 'link') sum.links++;
  else if (node.type === 'omitted') sum.omitted++;
  const { status } = below ?? node;
  if (status !== sum.status && rankOf(status) < rankOf(sum.status)) sum.status = status;
  if (!below) return;
  addFiles(sum, below, below.files);
  sum.folders += below.folders;
  sum.links += below.links;
  sum.omitted += below.omitted;
  sum.partial ||= below.partial;
}

/** The nodes that match a filter, and the folders that lead to them. */
export class FilteredTree {
  private readonly shown: Uint8Array;
  private readonly totals: (Totals | undefined)[];

  constructor(
    { nodes }: FileTree,
    private readonly filter: TableFilter,
    private readonly isFound: (node: TreeNode) => boolean,
  ) {
    this.shown = new Uint8Array(nodes.length);
    this.totals = new Array(nodes.length);
    // From the last, so that a node's totals are complete before they go into its parent's.
    for (let id = nodes.length - 1; id >= 0; id--) {
      const node = nodes[id] as TreeNode;
      const below = node.children ? this.totalsFor(node) : undefined;
      const shown = this.shown[id] === 1 || this.matches(node);
      if (shown) this.shown[id] = 1;
      if (!node.parent) continue;
      const sum = this.totalsFor(node.parent);
      if (shown) {
        this.shown[node.parent.id] = 1;
        addNode(sum, node, below);
      } else {
        sum.partial = true;
      }
    }
  }

  shows(node: TreeNode): boolean {
    return this.shown[node.id] === 1;
  }

  /** A series of which one file is shown gives way to that file. */
  hasRow(node: TreeNode): boolean {
    return this.shows(node) && (node.type !== 'series' || this.totals[node.id]?.files !== 1);
  }

  figuresOf(node: TreeNode): Figures {
    return (node.type === 'file' ? node.entry : this.totals[node.id]) ?? NO_FIGURES;
  }

  statusOf(node: TreeNode): Status | null {
    return (this.totals[node.id] ?? node).status;
  }

  /** Whether it is shown for its own sake. */
  matches(node: TreeNode): boolean {
    const { kind, status } = this.filter;
    if (node.type === 'series' || (status !== null && node.status !== status)) return false;
    if (kind !== null && (node.type !== 'file' || node.entry?.kind !== kind)) return false;
    return this.isFound(node);
  }

  /** Of a folder or series. */
  totalsOf(node: TreeNode): Totals | undefined {
    return this.totals[node.id];
  }

  private totalsFor({ id, status }: TreeNode): Totals {
    let totals = this.totals[id];
    if (!totals) {
      totals = this.totals[id] = noTotals();
      totals.status = status;
    }
    return totals;
  }
}
