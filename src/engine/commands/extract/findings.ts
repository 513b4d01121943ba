import type { Archive } from '../../archive/archive.js';
import { strayWarnings } from '../../archive/set/strays.js';
import { groupsOf, sum } from '../../base/collections.js';
import { byPath, comparePaths, type PathText } from '../../base/path-text.js';
import type { Job } from '../../pipeline/job.js';
import type { ExtractReport, NeededPart, Omission } from '../../reports.js';
import type { RestoreSettings } from './options.js';
import { warningsOf } from './warnings.js';

/** What one step of a restore has to tell. JSON can hold it. */
export interface Findings extends Pick<
  ExtractReport,
  | 'alreadyThere'
  | 'restoredFiles'
  | 'restoredBytes'
  | 'failed'
  | 'damage'
  | 'neededParts'
  | 'replaced'
  | 'renamed'
  | 'linksAsFiles'
  | 'dangling'
  | 'notRestored'
  | 'flushed'
> {
  keptTheirOwners: PathText[];
  unsetAttributes: number;
}

interface Restore extends Pick<ExtractReport, 'target' | 'entries'> {
  archive: Archive;
  settings: RestoreSettings;
  omitted: Omission[];
}

function oneOfEach<T>(items: T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

function joinedNeeds(parts: NeededPart[]): NeededPart[] {
  return groupsOf(parts, ({ name }) => name)
    .map((same) => ({
      ...(same[0] as NeededPart),
      files: sum(same, ({ files }) => files),
      present: same.every(({ present }) => present),
    }))
    .sort((a, b) => comparePaths(a.name, b.name));
}

export function extractReport(
  { archive, target, entries, settings, omitted }: Restore,
  steps: Findings[],
  job: Job,
): ExtractReport {
  const { dryRun = false, skipFlush } = settings;
  const explained = new Set(omitted.map(({ path }) => path));
  const notRestored = groupsOf(
    steps.flatMap((step) => step.notRestored),
    ({ what }) => what,
  )
    .map((same) => ({
      what: same[0]?.what ?? '',
      paths: same.flatMap(({ paths }) => paths).sort(comparePaths),
    }))
    .sort((a, b) => b.paths.length - a.paths.length || comparePaths(a.what, b.what));
  const restored = new Set(archive.last.commit.root.part ? entries.map(({ path }) => path) : []);
  const pieces = restored.size > 0 ? (archive.info().partOf?.pieces ?? []) : [];
  const findings = {
    renamed: oneOfEach(
      steps.flatMap((step) => step.renamed),
      ({ path }) => path,
    ).sort(byPath),
    linksAsFiles: steps.flatMap((step) => step.linksAsFiles).sort(comparePaths),
    // The archive has said why the others lead nowhere.
    dangling: steps.flatMap((step) => step.dangling).filter((path) => !explained.has(path)),
    notRestored,
    pieces: pieces.filter(({ entry }) => restored.has(entry)),
  };
  const ofTarget = {
    keptTheirOwners: steps.flatMap((step) => step.keptTheirOwners),
    unsetAttributes: sum(steps, (step) => step.unsetAttributes),
  };
  const neededParts = joinedNeeds(steps.flatMap((step) => step.neededParts));
  const flushed = steps.every((step) => step.flushed);
  return {
    ...{ archive: archive.path, target, dryRun, entries },
    alreadyThere: sum(steps, (step) => step.alreadyThere),
    restoredFiles: sum(steps, (step) => step.restoredFiles),
    restoredBytes: sum(steps, (step) => step.restoredBytes),
    damage: oneOfEach(
      steps.flatMap((step) => step.damage),
      ({ offset, what }) => `${offset} ${what}`,
    ),
    failed: steps.flatMap((step) => step.failed).sort(byPath),
    neededParts,
    absentParts: neededParts.filter(({ present }) => !present),
    replaced: [...new Set(steps.flatMap((step) => step.replaced))].sort(comparePaths),
    ...findings,
    ...{ flushed, omitted },
    warnings: [
      ...strayWarnings(archive),
      ...warningsOf(findings, ofTarget, !dryRun && !skipFlush && !flushed),
    ],
    ...job.dispatcher.report(),
    elapsedMs: job.elapsedMs,
  };
}
