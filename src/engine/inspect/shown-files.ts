import { createHash } from 'node:crypto';
import { dirname, join, posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Archive } from '../archive/archive.js';
import { isFile, type FileEntry } from '../archive/catalog/entry.js';
import { isContentOnly } from '../archive/catalog/wrapping.js';
import { ColdframeError } from '../base/errors.js';
import { parentOf, type PathText } from '../base/path-text.js';
import { stackingOf } from '../formats/volume-facts.js';
import { folderListings } from '../store/disk.js';
import { FilePair, stampOf } from './file-pair.js';
import { pathsOnDisk } from './original-names.js';
import { storedIndex } from './volume.js';

const OPEN_PAIRS = 16;

/** The slices of a file's series in order of position, from the catalog alone; or just that file. */
function seriesOf(archive: Archive, file: FileEntry): FileEntry[] {
  const { series } = file.content;
  if (series === null) return [file];
  const folder = parentOf(file.path);
  const byName = new Intl.Collator('en', { numeric: true }).compare;
  return [...archive.catalog.entries(folder || undefined)]
    .filter(isFile)
    .filter(({ path, content }) => content.series === series && parentOf(path) === folder)
    .sort(
      (a, b) => (a.content.position ?? 0) - (b.content.position ?? 0) || byName(a.path, b.path),
    );
}

/** The files that are shown and compared together: one or a series, and their sidecars. */
export class ShownFiles {
  readonly opened: FilePair;
  /** One volume's slices after another's, where a series has each position several times. */
  readonly series: FileEntry[];
  readonly slicesInVolume: number;
  readonly sidecars: PathText[];
  readonly #entries: Map<PathText, FileEntry>;
  readonly #slices: Set<PathText>;
  readonly #pairs = new LRUCache<PathText, FilePair>({ max: OPEN_PAIRS });
  readonly #listings = folderListings();

  constructor(
    readonly archive: Archive,
    path: PathText,
    private readonly originalPath: PathText | null,
    private readonly part?: string,
  ) {
    this.opened = new FilePair(archive, path, originalPath, this.#listings, { part });
    const sorted = seriesOf(archive, archive.file(path));
    const stacking = stackingOf(sorted.map(({ content }) => content.position ?? NaN));
    this.series = sorted.map((_, index) => sorted[storedIndex(index, stacking)] as FileEntry);
    this.slicesInVolume = stacking.slices;
    this.#slices = new Set(sorted.map((entry) => entry.path));
    const folder = parentOf(path);
    this.sidecars = this.opened.restored.sidecars.map((name) => posix.join(folder, name));
    const entries = [...this.series, ...this.sidecars.map((sidecar) => archive.file(sidecar))];
    this.#entries = new Map(entries.map((entry) => [entry.path, entry]));
  }

  get isSeries(): boolean {
    return this.series.length > 1;
  }

  get paths(): PathText[] {
    return [...this.#entries.keys()];
  }

  pair(path: PathText): FilePair {
    if (path === this.opened.path) return this.opened;
    const pair =
      this.#pairs.get(path) ??
      new FilePair(
        this.archive,
        path,
        this.#originalOf(path),
        this.#listings,
        this.#slices.has(path) ? { part: this.part } : 'bytes',
      );
    this.#pairs.set(path, pair);
    return pair;
  }

  stamp(): string {
    const hash = createHash('sha256');
    for (const path of this.#entries.keys()) hash.update(`${stampOf(this.#originalOf(path))};`);
    return hash.digest('hex');
  }

  #originalOf(path: PathText): PathText | null {
    const entry = this.#entries.get(path);
    if (!entry) {
      throw new ColdframeError('usage', `${path} is not of the series of ${this.opened.path}.`);
    }
    if (path === this.opened.path || this.originalPath === null) return this.originalPath;
    const beside = join(
      dirname(this.originalPath),
      posix.relative(`/${parentOf(this.opened.path)}`, `/${path}`),
    );
    if (!isContentOnly(entry.content)) return beside;
    return pathsOnDisk(beside, true).find(stampOf) ?? beside;
  }
}
