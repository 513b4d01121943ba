import type { Catalog } from '../../archive/catalog/catalog.js';
import type { Entry } from '../../archive/catalog/entry.js';
import type { PathText } from '../../base/path-text.js';

/** Marks entries of a catalog, with a byte for each. */
export class SeenEntries {
  private readonly pages = new Map<number, Uint8Array>();

  constructor(private readonly catalog: Catalog) {}

  add(path: PathText): void {
    const found = this.catalog.locate(path);
    if (!found) return;
    const { page, place } = found;
    const marks = this.pages.get(page) ?? new Uint8Array(this.catalog.entriesOn(page).length);
    marks[place] = 1;
    this.pages.set(page, marks);
  }

  /** Those without a mark, a page at a time. */
  *others(): Generator<Entry[]> {
    for (const page of this.catalog.firstPaths.keys()) {
      const marks = this.pages.get(page);
      if (marks?.includes(0) ?? true)
        yield this.catalog.entriesOn(page).filter((_, place) => !marks?.[place]);
    }
  }
}
