// Cuts the restore of a set into units of files. It depends on the index alone, and writes nothing.
import type { Archive } from '../../../archive/archive.js';
import { isFile, type Entry, type FileEntry } from '../../../archive/catalog/entry.js';
import { comparePaths, parentOf, type PathText } from '../../../base/path-text.js';
import { countLeading } from '../../../base/ranges.js';
import { BATCH_ENTRIES } from '../../../files/entry-sink.js';
import { findIfListed } from '../../../files/follow-links.js';
import { RestoreScope, type ScopeRecord } from '../../../files/restore-selection.js';
import type { Job } from '../../../pipeline/job.js';
import { requireTree } from '../extraction.js';
import type { ExtractOptions, RestoreSettings } from '../options.js';

/** The selected files from one path to another, both included. */
export interface ExtractUnit {
  from: PathText;
  to: PathText;
  files: number;
  bytes: number;
  /** Those of them that others are hard links to. */
  firstNames: PathText[];
}

/** All that a unit needs besides itself. */
export interface ExtractOrder {
  target: string;
  settings: RestoreSettings;
  scope: ScopeRecord;
}

/** JSON can hold it. It grows with the folders, and not with the files. */
export interface ExtractPlan {
  order: ExtractOrder;
  units: ExtractUnit[];
  /** Each comes before what is in it. */
  folders: [path: PathText, isSelected: boolean][];
  /** The first and last path of the links. */
  links?: [from: PathText, to: PathText];
}

export interface UnitLimits {
  files?: number;
  /** A unit of so many bytes ends with its part, so that few frames are decoded twice. */
  bytes?: number;
}

function requireFoldersAbove(index: Archive, entry: Entry): void {
  const line = [entry];
  for (let path = parentOf(entry.path); path !== ''; path = parentOf(path))
    line.push(...[findIfListed(index, path) ?? []].flat());
  requireTree(index, line);
}

export async function planExtraction(
  index: Archive,
  target: string,
  options: ExtractOptions,
  job: Job,
  { files = BATCH_ENTRIES, bytes = Infinity }: UnitLimits = {},
): Promise<ExtractPlan> {
  const { force, replaceOnly, dryRun, skipOwners, names, skipFlush } = options;
  job.begin('scanning');
  const scope = RestoreScope.of(index, options);
  const settings = { force, replaceOnly, dryRun, skipOwners, names, skipFlush };
  const plan: ExtractPlan = {
    order: { target, settings, scope: scope.record },
    units: [],
    folders: [],
  };
  const { units } = plan;
  const sound = new Set<PathText>(['']);
  const firstNames = new Set<PathText>();
  let lastPart: string | undefined;
  const addFile = ({ path, parts, content, hardLink }: FileEntry): void => {
    let unit = units.at(-1);
    if (!unit || unit.files >= files || (unit.bytes >= bytes && parts?.[0] !== lastPart))
      units.push((unit = { from: path, to: path, files: 0, bytes: 0, firstNames: [] }));
    [unit.to, unit.files, unit.bytes] = [path, unit.files + 1, unit.bytes + content.size];
    lastPart = parts?.[0];
    if (hardLink !== undefined) firstNames.add(hardLink);
  };
  for (const [entry, isSelected] of scope.withParents()) {
    const { path, type } = entry;
    if (!sound.has(parentOf(path))) requireFoldersAbove(index, entry);
    sound.add(type === 'folder' ? path : parentOf(path));
    if (isFile(entry)) addFile(entry);
    else if (type === 'folder') plan.folders.push([path, isSelected]);
    else plan.links = [plan.links?.[0] ?? path, path];
    await job.advance(entry.content?.size, Number(isFile(entry)));
  }
  for (const path of firstNames)
    units[countLeading(units, ({ to }) => comparePaths(to, path) < 0)]?.firstNames.push(path);
  return plan;
}
