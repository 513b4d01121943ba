// Walks the sources of a set, a stretch at a time, and says what is to be done about each path.
import { lstatSync } from 'node:fs';
import { sep } from 'node:path';
import { encode } from 'cborg';
import type { Archive } from '../../archive/archive.js';
import { isFile, type Entry, type FileEntry } from '../../archive/catalog/entry.js';
import { toRow } from '../../archive/catalog/entry-row.js';
import { absentSentence } from '../../archive/set/part-files.js';
import { onDisk, parentOf, type PathText } from '../../base/path-text.js';
import { holdsAnyOf } from '../../files/select-entries.js';
import type { AddOptions } from '../../options.js';
import type { Omission } from '../../reports.js';
import { WRAPPERS, contentNameOf, keepingOf } from '../../wrappers/registry.js';
import { sortOut } from '../commit/sort-out.js';
import type { Job } from '../job.js';
import { Gatherer } from '../scan/gatherer.js';
import { LinkTargets } from '../scan/scan.js';
import { Walk, type ScanRoot, type Sighting } from '../scan/walk.js';
import { contentNames, type ContentNames, type NamedSources } from '../unwrap/content-names.js';
import { itemOf, type PlanItem, type SourceItem } from './plan-items.js';

const STRETCH_PATHS = 10_000;

export interface Stretch {
  /** For the parts. */
  taken: PlanItem[];
  /** What the set already has, or has recorded as left out. The job's end looks at it again. */
  watched: PlanItem[];
}

type Found = Sighting | Omission;

export function locationOf(roots: ScanRoot[], path: PathText): [ScanRoot, location: string] {
  const slash = path.indexOf('/');
  const name = slash < 0 ? path : path.slice(0, slash);
  const root = roots.find((one) => one.path === name) as ScanRoot;
  return [root, root.location + path.slice(name.length).replaceAll('/', sep)];
}

/** Whether the walk will take a path, as far as that shows without waiting for it. */
function isTaken(roots: ScanRoot[], path: PathText): boolean {
  const [root, location] = locationOf(roots, path);
  for (let above = path; above !== root.path; above = parentOf(above))
    if (root.isExcluded(above)) return false;
  const stats = lstatSync(onDisk(location), { throwIfNoEntry: false });
  return !!stats && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
}

const omissionItem = (one: Omission): PlanItem => ({ type: 'omission', ...one });

function restatedItem(entry: Entry): PlanItem {
  const { path, permissions, modifiedNs, ownership, extended } = entry;
  const row = toRow({ path, type: 'folder', permissions, modifiedNs, ownership, extended });
  return { type: 'restated', path, row: Buffer.from(encode(row)).toString('base64') };
}

export class PlanWalk {
  private readonly links: LinkTargets;
  private readonly keepsContent: boolean;
  private readonly linkedTo = new Set<PathText>();
  private readonly refused = new Set<PathText>();
  private readonly earlierOmitted: Map<PathText, Omission>;

  /** `before` is the set that is added to. */
  constructor(
    private readonly roots: ScanRoot[],
    private readonly ownFolders: string[],
    private readonly job: Job,
    private readonly warnings: string[],
    private readonly before?: Archive,
  ) {
    this.links = new LinkTargets(roots, (path) => isTaken(roots, path));
    this.keepsContent = WRAPPERS.some((one) => keepingOf(one, job.options) === 'content');
    this.earlierOmitted = new Map(before?.catalog.omitted.map((one) => [one.path, one]));
  }

  async *stretches(): AsyncGenerator<Stretch, void> {
    // A wrapped file keeps its name if any link leads to it, however late in the walk.
    if (this.keepsContent) {
      for (const found of this.walk()) {
        const targets = 'linkTarget' in found ? this.links.of(found) : [];
        for (const target of Array.isArray(targets) ? targets : [])
          if (contentNameOf(target) !== target) this.linkedTo.add(target);
        await this.job.advance();
      }
    }
    let stretch: Found[] = [];
    for (const found of this.walk()) {
      stretch.push(found);
      const targets = 'linkTarget' in found ? this.links.of(found) : [];
      if (!Array.isArray(targets)) stretch.push(targets);
      if (stretch.length < STRETCH_PATHS) continue;
      yield await this.judge(stretch);
      stretch = [];
    }
    yield await this.judge(stretch);
  }

  private *walk(): Generator<Found> {
    const walk = new Walk(this.ownFolders);
    for (const root of this.roots) yield* walk.from(root);
  }

  private async judge(stretch: Found[]): Promise<Stretch> {
    const items = stretch.map((found) => ('stats' in found ? itemOf(found) : omissionItem(found)));
    if (!this.before && !this.keepsContent) return { taken: items, watched: [] };
    const gatherer = new Gatherer();
    for (const found of stretch) gatherer.take(found);
    const { files, others } = gatherer;
    const sources: NamedSources = {
      ...{ files, others, linkedTo: this.linkedTo },
      // The content of a source that is itself a wrapped file would lie beside the sources.
      holds: (path) =>
        this.roots.some((root) => root.path === path) ||
        (path.includes('/') && isTaken(this.roots, path)),
    };
    if (this.before) return this.judgeAgainst(this.before, items, sources, gatherer.omitted);
    noteNames(items, contentNames(sources, this.job.options));
    return { taken: items, watched: [] };
  }

  private async judgeAgainst(
    before: Archive,
    items: PlanItem[],
    sources: NamedSources,
    unread: Omission[],
  ): Promise<Stretch> {
    const { catalog, partFiles } = before;
    const get = (path: PathText): Entry | undefined => catalog.find(path);
    const earlier = {
      entries: { get, has: (path: PathText) => !!get(path) },
      files: sources.files
        .flatMap(({ attributes: { path } }) => [...new Set([path, contentNameOf(path)])])
        .flatMap((path) => get(path) ?? [])
        .filter(isFile),
      refused: this.refused,
      holdsAnyOf: (path: PathText) => holdsAnyOf(before, path),
      whyUnchecked({ parts = [] }: FileEntry): string | undefined {
        const absent = parts.find((name) => !partFiles?.isHere(name));
        return (
          absent && `the index lists the same bytes, but ${absentSentence(absent)} to be checked`
        );
      },
    };
    const replace = (this.job.options as AddOptions).replace ?? false;
    const sorted = await sortOut(before, sources, earlier, this.job, replace, this.warnings);
    before.requireSound();
    noteNames(items, sorted.contentNames);

    const taken = new Set(
      [...sorted.files.map((file) => file.attributes), ...sorted.others].map(({ path }) => path),
    );
    const omitted = new Map([...unread, ...sorted.omitted].map((one) => [one.path, one]));
    const isNews = ({ path, reason }: Omission): boolean =>
      this.earlierOmitted.get(path)?.reason !== reason;
    const found = items.filter((item): item is SourceItem => item.type !== 'omission');
    const unchanged = new Set(
      [...sorted.unchanged.values()].map(({ attributes }) => attributes.path),
    );
    const isWatched = ({ type, path }: SourceItem): boolean =>
      type === 'file' ? unchanged.has(path) : !taken.has(path) && !this.refused.has(path);
    const cleared = [...found.map(({ path }) => path), ...sorted.contentNames.values()].filter(
      (path) => this.earlierOmitted.has(path) && !omitted.has(path),
    );
    return {
      taken: [
        ...found.filter(({ path }) => taken.has(path)),
        ...[...omitted.values()].filter(isNews).map(omissionItem),
        ...sorted.restated.map(restatedItem),
        ...cleared.map((path): PlanItem => ({ type: 'cleared', path })),
      ],
      watched: [
        ...found.filter(isWatched),
        ...[...omitted.values()].filter((one) => !isNews(one)).map(omissionItem),
        ...sorted.unchecked.map(omissionItem),
      ],
    };
  }
}

function noteNames(items: PlanItem[], names: ContentNames): void {
  if (names.size + names.exceptions.size === 0) return;
  const files = new Map(items.flatMap((item) => (item.type === 'file' ? [[item.path, item]] : [])));
  for (const [{ attributes }, contentName] of names)
    Object.assign(files.get(attributes.path) ?? {}, { contentName });
  for (const [{ attributes }, keptBecause] of names.exceptions)
    Object.assign(files.get(attributes.path) ?? {}, { keptBecause });
}
