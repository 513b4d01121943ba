import type { RowType, Status } from '../contract/archive.js';
import type { Omission } from '../engine/index.js';
import type { EntryOutline } from '../engine/inspect/outline.js';
import { parentOf } from '../engine/base/path-text.js';
import { compareNaturally } from './natural-order.js';

/** Every name that the table shows. */
export interface Names {
  entries: EntryOutline[];
  omitted: Omission[];
  /** Left out of an earlier commit, which still records the name. */
  omittedEarlier: Omission[];
  /** Files whose originals were found to differ. */
  changed: string[];
  /** Whether a file needs a part that is not here. */
  isAbsent?: (entry: EntryOutline) => boolean;
}

/**
 * Nodes are numbered depth first in order of name. So a node and all below it are the ids from `id`
 * up to `end`, and keep them however the table is sorted.
 */
export interface TreeNode {
  id: number;
  end: number;
  type: RowType;
  /** For a series, its first file's. */
  path: string;
  parent: TreeNode | null;
  /** Null for all but folders and series. */
  children: TreeNode[] | null;
  entry: EntryOutline | null;
  omission: Omission | null;
  /** Of the node itself, whatever lies below it. */
  status: Status | null;
}

export interface FileTree {
  tops: TreeNode[];
  /** By id. */
  nodes: TreeNode[];
}

function nodeOf(type: RowType, path: string): TreeNode {
  const children = type === 'folder' || type === 'series' ? [] : null;
  return {
    id: 0,
    end: 0,
    type,
    path,
    parent: null,
    children,
    entry: null,
    omission: null,
    status: null,
  };
}

function statusOf(
  { type, entry, omission }: TreeNode,
  changed: Set<string>,
  isAbsent?: Names['isAbsent'],
): Status | null {
  if (entry?.check === 'damaged') return 'damaged';
  if (entry && changed.size > 0 && changed.has(entry.path)) return 'changed';
  if (omission?.missing) return 'skipped';
  if (type === 'file' && entry) return isAbsent?.(entry) ? 'absent' : entry.check;
  return omission && 'excluded';
}

/** The folders with what they hold, in no order. A folder that no entry stands for is made up. */
function gather({ entries, omitted, omittedEarlier, changed, isAbsent }: Names): TreeNode[] {
  const root = nodeOf('folder', '');
  const folders = new Map([['', root]]);
  let lastFolder = root;

  function folderAt(path: string): TreeNode {
    let folder = folders.get(path);
    if (!folder) folders.set(path, (folder = place(nodeOf('folder', path))));
    return folder;
  }
  function place(node: TreeNode): TreeNode {
    const above = parentOf(node.path);
    if (above !== lastFolder.path) lastFolder = folderAt(above);
    lastFolder.children?.push(node);
    return node;
  }

  const omissions = new Map(omitted.map((omission) => [omission.path, omission]));
  const earlier = new Map(omittedEarlier.map((omission) => [omission.path, omission]));
  const changedPaths = new Set(changed);
  const mayBeOmitted = omissions.size + earlier.size > 0;
  for (const entry of entries) {
    const { type, path } = entry;
    const node = type === 'folder' ? folderAt(path) : place(nodeOf(type, path));
    node.entry = entry;
    if (mayBeOmitted) {
      node.omission = omissions.get(path) ?? null;
      omissions.delete(path);
      earlier.delete(path);
    }
    node.status = statusOf(node, changedPaths, isAbsent);
  }
  for (const omission of new Map([...earlier, ...omissions]).values()) {
    const node = place(nodeOf('omitted', omission.path));
    node.omission = omission;
    node.status = omissions.has(omission.path) ? statusOf(node, changedPaths) : 'earlier';
  }
  return root.children ?? [];
}

/** Each series takes the place of its first file. */
function withSeriesGrouped(siblings: TreeNode[]): TreeNode[] {
  const groups = new Map<number, TreeNode>();
  const grouped: TreeNode[] = [];
  for (const node of siblings) {
    const number = node.entry?.series ?? null;
    if (number === null) {
      grouped.push(node);
      continue;
    }
    let group = groups.get(number);
    if (!group) {
      groups.set(number, (group = nodeOf('series', node.path)));
      grouped.push(group);
    }
    group.children?.push(node);
  }
  return grouped;
}

/** One commit's names as folders, series and files. */
export function treeOf(names: Names): FileTree {
  const nodes: TreeNode[] = [];

  function arrange(siblings: TreeNode[], parent: TreeNode | null): TreeNode[] {
    let arranged = siblings;
    if (parent?.type !== 'series') {
      const start = parent ? parent.path.length + 1 : 0;
      siblings.sort(
        (a, b) =>
          Number(b.type === 'folder') - Number(a.type === 'folder') ||
          compareNaturally(a.path, b.path, start),
      );
      if (siblings.some(({ entry }) => entry && entry.series !== null)) {
        arranged = withSeriesGrouped(siblings);
      }
    }
    for (const node of arranged) {
      node.parent = parent;
      node.id = nodes.push(node) - 1;
      node.children &&= arrange(node.children, node);
      node.end = nodes.length;
    }
    return arranged;
  }

  return { tops: arrange(gather(names), null), nodes };
}
