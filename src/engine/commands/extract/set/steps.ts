// The restore of a set: `makeFolders`, then `extractUnit` for each unit, then `finishExtraction`. Each
// step may have a process of its own, and units may run at the same time. JSON can hold what they return.
import { chmodSync, lstatSync } from 'node:fs';
import type { Archive } from '../../../archive/archive.js';
import { isFile, type Entry } from '../../../archive/catalog/entry.js';
import { inRuns } from '../../../base/collections.js';
import { byPath, onDisk, parentOf, type PathText } from '../../../base/path-text.js';
import { BATCH_ENTRIES, type OnEntries } from '../../../files/entry-sink.js';
import { withOmissions } from '../../../files/file-report.js';
import { findIfListed } from '../../../files/follow-links.js';
import { RestoreScope } from '../../../files/restore-selection.js';
import type { Job } from '../../../pipeline/job.js';
import type { ExtractReport } from '../../../reports.js';
import { nameSystemFor } from '../../../store/names/name-rules.js';
import { Extraction, isStillLinked } from '../extraction.js';
import { extractReport, type Findings } from '../findings.js';
import { GuardedTarget } from '../guarded-target.js';
import { fittedPathsOf } from '../renaming.js';
import type { ExtractOrder, ExtractPlan, ExtractUnit } from './plan.js';

const OPEN_TO_OWNER = 0o700;

export interface MadeFolders extends Findings {
  /** Those that are there now, in the plan's order. */
  folders: [path: PathText, isSelected: boolean, isNew: boolean][];
  /** Read-only folders that stay open until the end, and their own permissions. */
  opened: [location: string, permissions: number][];
}

export interface UnitFindings extends Findings {
  /** The names of hard links that are whole now, and whether this run wrote them. */
  linkNames: [path: PathText, isWritten: boolean][];
}

function targetOf(index: Archive, { target, settings }: ExtractOrder, job: Job): GuardedTarget {
  const paths = fittedPathsOf(index, nameSystemFor(settings.names));
  return new GuardedTarget(target, index, job.keyring, settings, paths);
}

const modeAt = (location: string): number | undefined =>
  lstatSync(onDisk(location), { throwIfNoEntry: false })?.mode;

/** For a restore that ends, or is given up, after `makeFolders`. */
export function closeOpenedFolders({ opened }: MadeFolders): void {
  for (const [location, permissions] of opened.toReversed()) {
    try {
      chmodSync(onDisk(location), permissions);
    } catch {
      // It has gone, or lies in a folder that has been given its own permissions.
    }
  }
}

export async function makeFolders(
  index: Archive,
  plan: ExtractPlan,
  job: Job,
): Promise<MadeFolders> {
  const target = targetOf(index, plan.order, job);
  const extraction = new Extraction(index, target, job);
  const made: Pick<MadeFolders, 'folders' | 'opened'> = { folders: [], opened: [] };
  try {
    for (const [path, isSelected] of plan.folders) {
      const entry = findIfListed(index, path) as Entry;
      extraction.tryTo(entry, () => {
        const isShut = (entry.permissions & OPEN_TO_OWNER) !== OPEN_TO_OWNER;
        const before = isShut ? target.existing(path) : undefined;
        target.makeFolder(path, entry);
        made.folders.push([path, isSelected, target.isFresh(path)]);
        const location = target.locationOf(path);
        if (before?.isDirectory() && Number(before.mode) !== modeAt(location))
          made.opened.push([location, entry.permissions]);
      });
      await job.advance();
    }
    return { ...(await extraction.findings()), ...made };
  } catch (error) {
    // Otherwise it is left open, as closing it would shut those folders again.
    target.close();
    throw error;
  }
}

async function restore(
  index: Archive,
  order: ExtractOrder,
  entries: Entry[],
  job: Job,
): Promise<Extraction> {
  const target = targetOf(index, order, job);
  const extraction = new Extraction(index, target, job);
  await extraction.run({ entries, parents: [] }).finally(() => target.close());
  extraction.restored.sort(byPath);
  return extraction;
}

/** It may be run again after it was killed: files that are there and identical are skipped. */
export async function extractUnit(
  index: Archive,
  order: ExtractOrder,
  unit: ExtractUnit,
  job: Job,
  onEntries?: OnEntries,
  scope = new RestoreScope(index, order.scope),
): Promise<UnitFindings> {
  const linked = new Set(unit.firstNames);
  const files = [...scope.entries(unit.from, unit.to)].filter(isFile).map((entry) => {
    if (entry.hardLink === undefined) return entry;
    linked.add(entry.path);
    return { ...entry, hardLink: undefined };
  });
  const extraction = await restore(index, order, files, job);
  const findings = await extraction.findings();
  await onEntries?.(extraction.restored);
  const names = extraction.restored.filter(({ path }) => linked.has(path));
  return {
    ...findings,
    linkNames: names.map(({ path, recoveryMs }) => [path, recoveryMs !== null]),
  };
}

/** Files that were there before stay apart. Whatever is in a new folder is this restore's, whichever run wrote it. */
async function joinHardLinks(
  index: Archive,
  target: GuardedTarget,
  made: MadeFolders,
  units: UnitFindings[],
  job: Job,
): Promise<void> {
  const fresh = new Set(made.folders.flatMap(([path, , isNew]) => (isNew ? path : [])));
  const own = new Set(
    units.flatMap(({ linkNames }) =>
      linkNames.flatMap(([path, isWritten]) =>
        isWritten || fresh.has(parentOf(path)) ? path : [],
      ),
    ),
  );
  for (const path of own) {
    const entry = findIfListed(index, path);
    if (entry?.hardLink !== undefined && own.has(entry.hardLink) && isStillLinked(entry, index))
      target.joinNames(path, entry.hardLink);
    await job.advance();
  }
}

function* linksOf(scope: RestoreScope, { links }: ExtractPlan): Generator<Entry> {
  for (const entry of links ? scope.entries(...links) : []) if (entry.type === 'link') yield entry;
}

async function finishFolders(
  index: Archive,
  order: ExtractOrder,
  folders: MadeFolders['folders'],
  job: Job,
): Promise<[Extraction, Findings]> {
  const target = targetOf(index, order, job);
  // It is not the one that made the new folders, and would otherwise leave them as they are.
  const forced = targetOf(index, { ...order, settings: { ...order.settings, force: true } }, job);
  const extraction = new Extraction(index, target, job);
  for (const [path, isSelected, isNew] of folders) {
    const entry = findIfListed(index, path) as Entry;
    extraction.tryTo(entry, () => {
      // This shows it to be a folder still, and clears what a killed unit has left in it.
      target.makeFolder(path);
      (isNew ? forced : target).finishFolder(entry, isNew || isSelected);
      if (isSelected) extraction.done(entry);
    });
    await job.advance();
  }
  const [findings, more] = [await extraction.findings(), forced.findings];
  findings.notRestored.push(...more.notRestored);
  findings.unsetAttributes += more.unsetAttributes;
  return [extraction, findings];
}

/** Links, hard links, and the folders' own permissions and times. The report has no `entries`. */
export async function finishExtraction(
  index: Archive,
  plan: ExtractPlan,
  [made, units]: [MadeFolders, UnitFindings[]],
  job: Job,
  onEntries?: OnEntries,
): Promise<ExtractReport> {
  const { order } = plan;
  const scope = new RestoreScope(index, order.scope);
  const { omitted } = scope;
  const steps: Findings[] = [made, ...units];
  const target = targetOf(index, order, job);
  try {
    if (!order.settings.dryRun) await joinHardLinks(index, target, made, units, job);
    for (const links of inRuns(linksOf(scope, plan), BATCH_ENTRIES)) {
      const extraction = await restore(index, order, links, job);
      steps.push(await extraction.findings());
      await onEntries?.(withOmissions(extraction.restored, omitted));
    }
  } finally {
    target.close();
  }
  // A link may lead through one that was made after it.
  for (const step of steps)
    step.dangling = step.dangling.filter((path) => target.leadsNowhere(path));
  steps.push(await new Extraction(index, target, job).findings());
  for (const folders of inRuns(made.folders.toReversed(), BATCH_ENTRIES)) {
    const [{ restored }, findings] = await finishFolders(index, order, folders, job);
    steps.push(findings);
    await onEntries?.(withOmissions(restored.sort(byPath), omitted));
  }
  closeOpenedFolders(made);
  return extractReport({ ...order, archive: index, entries: [], omitted }, steps, job);
}
