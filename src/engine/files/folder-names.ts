import { LRUCache } from 'lru-cache';
import type { Catalog } from '../archive/catalog/catalog.js';
import { orDamage } from '../base/errors.js';
import { nameOf, type PathText } from '../base/path-text.js';
import { Nodes } from './tree/nodes.js';

const CACHED_FOLDERS = 16;

/** The names in each folder of a catalog, read only when they are asked for. */
export class FolderNames extends Map<PathText, Set<PathText>> {
  private readonly nodes: Nodes;
  private readonly cache = new LRUCache<PathText, Set<PathText>>({ max: CACHED_FOLDERS });

  constructor(catalog: Catalog) {
    super();
    this.nodes = new Nodes(catalog);
  }

  /** It lacks those on a lost page. */
  override get(folder: PathText): Set<PathText> {
    const known = this.cache.get(folder);
    if (known) return known;
    const names = new Set<PathText>();
    orDamage(() => {
      for (const { entry } of this.nodes.children(folder)) names.add(nameOf(entry.path));
    });
    this.cache.set(folder, names);
    return names;
  }
}
