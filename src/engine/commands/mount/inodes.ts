import type { Archive } from '../../archive/archive.js';
import type { Entry } from '../../archive/catalog/entry.js';
import { asBuffer } from '../../base/bytes.js';
import { ColdframeError, orDamage } from '../../base/errors.js';
import { zstdExpand } from '../../codecs/zstd/encoder.js';
import type { Nodes, TreeNode } from '../../files/tree/nodes.js';
import { contentOf } from '../../frames/frame.js';
import { LIMITS } from '../../frames/limits.js';
import type { Inode } from './messages.js';

/** FUSE fixes the top's number. The others follow it in the catalog's order, in which copying is fastest. */
const TOP = 1;

/** A later commit may have changed one of two names. */
function isAlike(one: Entry, other: Entry): boolean {
  return (
    one.content !== undefined &&
    one.content.sha256 === other.content?.sha256 &&
    one.permissions === other.permissions &&
    one.modifiedNs === other.modifiedNs
  );
}

/** Gives each node its inode, which the names of a hard link share. */
export class Inodes {
  /** For each further name of a file, the id of its first. */
  private readonly firstIds = new Map<number, number>();
  private readonly linkCounts = new Map<number, number>();

  constructor(
    { catalog, stored }: Archive,
    private readonly nodes: Nodes,
  ) {
    // A file's first name does not say that there are others. Few pages need to be parsed to find them.
    for (const [page, row] of catalog.commit.root.pages.entries()) {
      orDamage(() => {
        const frame = catalog.commit.pageFrame(stored, row);
        const rows = asBuffer(zstdExpand(contentOf(frame), LIMITS.catalogBytes));
        if (rows.includes('hardLink')) for (const node of nodes.onPage(page)) this.join(node);
      });
    }
  }

  of(node: TreeNode): Inode {
    const id = this.firstIds.get(node.id) ?? node.id;
    const number = node === this.nodes.top ? TOP : TOP + 1 + id;
    // For a folder, one link tells `find` that the count says nothing of its subfolders.
    return { number, entry: node.entry, links: this.linkCounts.get(id) ?? 1 };
  }

  nodeAt(inode: number): TreeNode {
    return inode === TOP ? this.nodes.top : this.nodes.at(inode - TOP - 1);
  }

  private join({ id, entry }: TreeNode): void {
    const { hardLink } = entry;
    if (hardLink === undefined) return;
    const first = orDamage(() => this.nodes.find(hardLink));
    if (!first || first instanceof ColdframeError || !isAlike(entry, first.entry)) return;
    const firstId = this.firstIds.get(first.id) ?? first.id;
    if (firstId === id || this.linkCounts.has(id)) return;
    this.firstIds.set(id, firstId);
    this.linkCounts.set(firstId, (this.linkCounts.get(firstId) ?? 1) + 1);
  }
}
