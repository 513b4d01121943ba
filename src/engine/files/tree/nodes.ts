import { LRUCache } from 'lru-cache';
import type { Catalog } from '../../archive/catalog/catalog.js';
import type { Entry } from '../../archive/catalog/entry.js';
import { ColdframeError, damage, orDamage } from '../../base/errors.js';
import { comparePaths, type PathText } from '../../base/path-text.js';
import { countLeading } from '../../base/ranges.js';
import { NS_PER_SECOND } from '../../base/units.js';

const CACHED_PAGES = 48;
/** The byte after the slash: it ends the paths below a folder. */
const AFTER_SLASH = '0';
/** Of the top, and of a folder that only the paths below it imply. */
const IMPLIED_PERMISSIONS = 0o700;

/** An entry and its place in the catalog. Implied folders are numbered after all the entries. */
export interface TreeNode {
  id: number;
  entry: Entry;
}

export interface Child extends TreeNode {
  /** From where the listing goes on. */
  next: number;
}

/**
 * The catalog as folders with children. It holds only a few pages at a time. Whatever lies on a lost
 * page is damage, since a stand-in for that page may list an older version of a file.
 */
export class Nodes {
  readonly top: TreeNode;
  /** The number of each page's first entry, and then the count of all. */
  private readonly starts = [0];
  private readonly pages = new LRUCache<number, Entry[] | ColdframeError>({ max: CACHED_PAGES });
  private readonly implied: TreeNode[] = [];
  private readonly impliedByPath = new Map<PathText, TreeNode>();
  /** The folders whose listing has met a lost page. */
  private readonly incomplete = new Map<PathText, ColdframeError>();

  constructor(private readonly catalog: Catalog) {
    for (const [, entries] of catalog.commit.root.pages) this.starts.push(this.count + entries);
    this.top = this.imply('');
  }

  get count(): number {
    return this.starts.at(-1) as number;
  }

  at(id: number): TreeNode {
    if (id >= this.count) return this.implied[id - this.count] as TreeNode;
    const page = this.pageOfId(id);
    return { id, entry: this.page(page)[id - this.startOf(page)] as Entry };
  }

  find(path: PathText): TreeNode | undefined {
    if (path === '') return this.top;
    const listed = orDamage(() => this.listed(path));
    if (listed && !(listed instanceof ColdframeError)) return listed;
    const below = `${path}/`;
    if (this.pathAt(this.seek(below))?.startsWith(below)) return this.imply(path);
    if (listed) throw listed;
    return undefined;
  }

  /** What lies directly in a folder, from a child's `next` on. It throws at the end if some is lost. */
  *children(folder: PathText, from?: number): Generator<Child, void> {
    const prefix = folder && `${folder}/`;
    const pastPage = (page: number, fault: ColdframeError): number => {
      this.incomplete.set(folder, fault);
      return this.startOf(page + 1);
    };
    const seek = (path: PathText): number => {
      const id = orDamage(() => this.seek(path));
      return id instanceof ColdframeError ? pastPage(this.catalog.pageOf(path), id) : id;
    };
    for (let id = from ?? seek(prefix); this.pathAt(id)?.startsWith(prefix);) {
      const node = orDamage(() => this.at(id));
      if (node instanceof ColdframeError) {
        id = pastPage(this.pageOfId(id), node);
        continue;
      }
      const slash = node.entry.path.indexOf('/', prefix.length);
      if (slash < 0) {
        yield { ...node, next: ++id };
        continue;
      }
      const inner = node.entry.path.slice(0, slash);
      const listed = orDamage(() => this.listed(inner));
      id = seek(inner + AFTER_SLASH);
      if (!listed || listed instanceof ColdframeError) yield { ...this.imply(inner), next: id };
    }
    const fault = this.incomplete.get(folder);
    if (fault) throw fault;
  }

  /** The entries of one page. */
  onPage(page: number): TreeNode[] {
    return this.page(page).map((entry, index) => ({ id: this.startOf(page) + index, entry }));
  }

  private listed(path: PathText): TreeNode | undefined {
    const id = this.seek(path);
    return this.pathAt(id) === path ? this.at(id) : undefined;
  }

  /** The number of the first entry whose path is not before `path`. */
  private seek(path: PathText): number {
    const page = this.catalog.pageOf(path);
    const isBefore = (entry: Entry): boolean => comparePaths(entry.path, path) < 0;
    return this.startOf(page) + countLeading(this.page(page), isBefore);
  }

  /** A page's first path is known without reading the page. */
  private pathAt(id: number): PathText | undefined {
    if (id >= this.count) return undefined;
    const page = this.pageOfId(id);
    return id === this.startOf(page) ? this.catalog.firstPaths[page] : this.at(id).entry.path;
  }

  private pageOfId(id: number): number {
    return countLeading(this.starts, (start) => start <= id) - 1;
  }

  private startOf(page: number): number {
    return this.starts[page] ?? this.count;
  }

  private page(index: number): Entry[] {
    let page = this.pages.get(index);
    if (!page) {
      page = orDamage(() => this.catalog.page(index));
      if (page instanceof ColdframeError) {
        const first = this.catalog.firstPaths[index];
        page = damage(`The catalog has lost some entries, from ${first} on.`, page);
      }
      this.pages.set(index, page);
    }
    if (page instanceof ColdframeError) throw page;
    return page;
  }

  private imply(path: PathText): TreeNode {
    const known = this.impliedByPath.get(path);
    if (known) return known;
    const modifiedNs = BigInt(this.catalog.commit.root.time) * NS_PER_SECOND;
    const entry: Entry = { path, type: 'folder', permissions: IMPLIED_PERMISSIONS, modifiedNs };
    const node = { id: this.count + this.implied.length, entry };
    this.implied.push(node);
    this.impliedByPath.set(path, node);
    return node;
  }
}
