import { createHash } from 'node:crypto';
import { isFile } from '../../archive/catalog/entry.js';
import { isContentOnly } from '../../archive/catalog/wrapping.js';
import { ColdframeError } from '../../base/errors.js';
import { byPath, nameOf, parentOf, type PathText } from '../../base/path-text.js';
import type { ArchiveInfo, EntryType } from '../../reports.js';
import { keptByContent } from '../content.js';
import { followLinks } from '../follow-links.js';
import { requireParts } from '../needed-parts.js';
import { notHeld } from '../select-entries.js';
import type { FileNode } from './contents.js';
import type { TreeNode } from './nodes.js';
import { OpenTree, type TreeOptions } from './open-tree.js';

const PART_BYTES = 1024 * 1024;
/** Electron has no larger buffers. */
const MOST_READ_BYTES = 2 ** 31 - 2 ** 21;

export interface TreeEntry {
  /** Where it lies, with no link on the way. The top's is empty. */
  path: PathText;
  name: PathText;
  type: EntryType;
  /** Of a file as it is read here; 0 for all else. */
  size: number;
  sha256: string | null;
  permissions: number;
  /** Since 1970. */
  modifiedNs: bigint;
  linkTarget: PathText | null;
  /** It is what a gzip file held, and that file's own bytes were not kept. */
  contentOnly: boolean;
}

/** An archive's files and folders, read in place. Paths lead through links that stay within it. */
export interface Tree {
  info(): ArchiveInfo;
  /** What a path leads to, or null if that is nothing in the archive. */
  stat(path: PathText): TreeEntry | null;
  /** The same, but of a link itself. */
  lstat(path: PathText): TreeEntry | null;
  /** What lies directly in a folder, in the order of the names' bytes. By default, in the top. */
  list(path?: PathText): TreeEntry[];
  /** Gives fewer bytes than asked for only at the end of the file. By default, all of it. */
  read(path: PathText, offset?: number, length?: number): Promise<Uint8Array>;
  /** From `start` up to, but not including, `end`. Each part is the caller's to keep. */
  stream(path: PathText, range?: { start?: number; end?: number }): AsyncIterable<Uint8Array>;
  /** Ends the threads. Reads that are still under way may fail. */
  close(): Promise<void>;
}

function treeEntryOf({ entry }: TreeNode): TreeEntry {
  const { path, type, permissions, modifiedNs, linkTarget = null, content } = entry;
  const { size = 0, sha256 = null } = content ?? {};
  const [name, contentOnly] = [nameOf(path), isContentOnly(content)];
  return { path, name, type, size, sha256, permissions, modifiedNs, linkTarget, contentOnly };
}

function requireCount(name: string, value: number): void {
  if (value >= 0 && (Number.isInteger(value) || value === Infinity)) return;
  throw new ColdframeError('usage', `The ${name} must be a whole number, and not below 0.`);
}

class ArchiveTree implements Tree {
  constructor(private readonly open: OpenTree) {}

  info(): ArchiveInfo {
    this.open.decoder.requireOpen();
    return this.open.archive.info();
  }

  stat(path: PathText): TreeEntry | null {
    const node = this.resolve(path);
    return node ? treeEntryOf(node) : null;
  }

  lstat(path: PathText): TreeEntry | null {
    const name = nameOf(path);
    if (['', '.', '..'].includes(name)) return this.stat(path);
    const folder = this.resolve(parentOf(path))?.entry.path;
    const node = folder !== undefined && this.open.nodes.find(folder ? `${folder}/${name}` : name);
    return node ? treeEntryOf(node) : null;
  }

  list(path: PathText = ''): TreeEntry[] {
    const { entry } = this.require(path);
    if (entry.type !== 'folder') throw new ColdframeError('failed', `${path} is not a folder.`);
    return Array.from(this.open.nodes.children(entry.path), treeEntryOf).sort(byPath);
  }

  async read(path: PathText, offset = 0, length = Infinity): Promise<Uint8Array> {
    requireCount('offset', offset);
    requireCount('length', length);
    const file = this.fileAt(path);
    const count = Math.max(0, Math.min(length, file.entry.content.size - offset));
    if (count > MOST_READ_BYTES)
      throw new ColdframeError('usage', 'That is too much for one read. Use a stream.');
    if (count === file.entry.content.size) requireParts(this.open.archive, [file.entry], path);
    const bytes = Buffer.allocUnsafeSlow(count);
    await this.open.contents.readInto(file, bytes, offset);
    return bytes;
  }

  async *stream(path: PathText, { start = 0, end = Infinity } = {}): AsyncGenerator<Uint8Array> {
    requireCount('start', start);
    requireCount('end', end);
    const { contents } = this.open;
    const file = this.fileAt(path);
    const { size } = file.entry.content;
    const hash = start === 0 && end >= size ? createHash('sha256') : undefined;
    if (hash) requireParts(this.open.archive, [file.entry], path);
    end = Math.min(end, size);
    for (let at = start; at < end; at += PART_BYTES) {
      const part = Buffer.allocUnsafeSlow(Math.min(PART_BYTES, end - at));
      await contents.readInto(file, part, at);
      hash?.update(part);
      // Before the last part, so that nobody gets all of a wrong file.
      if (hash && at + part.length === end) contents.requireHash(file, hash.digest());
      yield part;
    }
  }

  close(): Promise<void> {
    return this.open.close();
  }

  private resolve(path: PathText): TreeNode | undefined {
    const { nodes, decoder } = this.open;
    decoder.requireOpen();
    const route = followLinks(path, (step) => nodes.find(step)?.entry);
    return route.path === undefined ? undefined : nodes.find(route.path);
  }

  private require(path: PathText): TreeNode {
    const node = this.resolve(path);
    if (node) return node;
    const { archive } = this.open;
    const fail = (why: string): ColdframeError => new ColdframeError('failed', `${path} ${why}.`);
    const target = this.lstat(path)?.linkTarget;
    if (target) throw fail(`is a link to ${target}, which leads to nothing in ${archive.path}`);
    const content = keptByContent(archive, path);
    if (content) throw fail(`was kept by its content only, which is ${content.path}`);
    throw notHeld(archive, path);
  }

  private fileAt(path: PathText): FileNode {
    const { id, entry } = this.require(path);
    if (isFile(entry)) return { id, entry };
    throw new ColdframeError('failed', `${path} is a ${entry.type}, not a file.`);
  }
}

export async function openTree(archive: string, options: TreeOptions = {}): Promise<Tree> {
  return new ArchiveTree(await OpenTree.open(archive, options));
}
