import { isFile } from '../../archive/catalog/entry.js';
import { nameOf, parentOf, pathBytes } from '../../base/path-text.js';
import type { TreeNode } from '../../files/tree/nodes.js';
import type { OpenTree } from '../../files/tree/open-tree.js';
import { Inodes } from './inodes.js';
import {
  NO_ATTRIBUTES,
  REPLY_BYTES,
  attributesOf,
  replyOf,
  totalsOf,
  type Request,
} from './messages.js';

/** The kernel's record of an entry takes at least this much of a listing. */
const LEAST_LISTED_BYTES = 160;
/** A listing's first offsets are those of `.` and `..`. */
const DOTS = 2;

/** Answers the kernel's requests from an archive's tree. */
export class FileSystem {
  private readonly inodes: Inodes;

  constructor(private readonly tree: OpenTree) {
    this.inodes = new Inodes(tree.archive, tree.nodes);
  }

  /** A reply that is still to be addressed. A read's lies in memory from `allocate`. */
  async answer(request: Request, allocate: (bytes: number) => Buffer): Promise<Buffer> {
    const { archive, nodes, contents } = this.tree;
    const node = this.inodes.nodeAt(request.inode);
    const { id, entry } = node;
    switch (request.kind) {
      case 'lookup': {
        const found = nodes.find(entry.path ? `${entry.path}/${request.name}` : request.name);
        return replyOf(found ? attributesOf(this.inodes.of(found)) : NO_ATTRIBUTES);
      }
      case 'attributes':
        return replyOf(attributesOf(this.inodes.of(node)));
      case 'link':
        return replyOf(pathBytes(entry.linkTarget ?? ''));
      case 'list':
        return replyOf(...this.list(node, request));
      case 'read':
      case 'fetch': {
        if (!isFile(entry)) return replyOf();
        const length = Math.max(0, Math.min(request.size, entry.content.size - request.offset));
        const reply = allocate(REPLY_BYTES + length);
        await contents.readInto({ id, entry }, reply.subarray(REPLY_BYTES), request.offset);
        return reply;
      }
      default:
        return replyOf(totalsOf(archive.catalog.totals.originalBytes, nodes.count));
    }
  }

  private list(folder: TreeNode, { offset, size }: Request): Buffer[] {
    const { nodes } = this.tree;
    const { path } = folder.entry;
    const records: Buffer[] = [];
    const add = (node: TreeNode, name: string, next: number): number =>
      records.push(attributesOf(this.inodes.of(node), name, next));
    if (offset < 1) add(folder, '.', 1);
    if (offset < DOTS) add(nodes.find(parentOf(path)) ?? nodes.top, '..', DOTS);
    try {
      for (const child of nodes.children(path, offset > DOTS ? offset - DOTS : undefined)) {
        const count = add(child, nameOf(child.entry.path), DOTS + child.next);
        if (count * LEAST_LISTED_BYTES >= size) break;
      }
    } catch (error) {
      // What can be listed goes first, and the next request meets the failure.
      if (records.length === 0) throw error;
    }
    return records;
  }
}
