import { isDeepStrictEqual } from 'node:util';
import type { Archive } from '../../archive/archive.js';
import type { SourceRecord } from '../../archive/catalog/catalog.js';
import type { Entry, FileEntry } from '../../archive/catalog/entry.js';
import { protectionWhenWhole } from '../../archive/parity/protection.js';
import { savedFrames } from '../../archive/writing/saved-frames.js';
import { byPath, comparePaths, type PathText } from '../../base/path-text.js';
import { reportOf, withOmissions } from '../../files/file-report.js';
import type { PackOptions } from '../../options.js';
import type { FileReport, Omission, PackReport } from '../../reports.js';
import { accessTo, type Access, type Guard } from '../../store/access.js';
import { Packer, type PackerSetup } from '../pack/packer.js';
import type { PlannedFile } from '../plan/planned-file.js';
import { Planner } from '../plan/planner.js';
import { changedSince } from '../scan/changed-since.js';
import type { DiskInput, Input } from '../scan/input.js';
import type { Gathered } from '../scan/scan.js';
import type { ContentNames } from '../unwrap/content-names.js';
import { unwrapFiles } from '../unwrap/unwrap.js';
import type { Writing } from './write-commit.js';

/** What one commit is to take in. */
export interface Intake {
  /** The sources' names in the archive. */
  names: PathText[];
  /** Emptied as they are planned, so that each can be let go in its turn. */
  files: DiskInput[];
  /** Entries that need no frames. */
  others: Entry[];
  /** Entries of earlier commits with new attributes. The report leaves them out. */
  restated?: Entry[];
  omitted: Omission[];
  /** What earlier commits left out, and this one says nothing new of. */
  earlierOmitted?: Omission[];
  unchanged?: PathText[];
  held?: Map<string, FileEntry>;
  firstSeries?: number;
  /** The most that an existing archive may allow, once it holds these. */
  access?: Access;
  contentNames: ContentNames;
  /** Looks for changes in the sources, other than in `files`. */
  lookAgain: () => Promise<Omission[]>;
}

/** Something that the commit lists. Its entry and report are made when they are needed. */
interface Item {
  path: PathText;
  plan?: PlannedFile;
  entry(): Entry;
  report?(): FileReport;
}

function plainItem(entry: Entry): Item {
  return {
    path: entry.path,
    entry: () => entry,
    report: () => reportOf(entry, { check: 'identical' }),
  };
}

function* sourcesOf(items: Item[]): Generator<[PathText, Input]> {
  for (const { path, plan } of items) if (plan) yield [path, plan.input];
}

export function accessToSources({ files, others, guards }: Gathered): Access {
  function* all(): Generator<Guard> {
    yield* guards;
    yield* others;
    for (const { attributes } of files) yield attributes;
  }
  return accessTo(all());
}

/** Only sources that were scanned in another way than the default need a record. */
export function sourceRecords(
  names: PathText[],
  { exclude = [], followLinks = false }: PackOptions,
  before?: Archive,
): SourceRecord[] {
  const special = exclude.length > 0 || followLinks ? names : [];
  return [
    ...(before?.catalog.sources.filter(({ name }) => !names.includes(name)) ?? []),
    ...special.map((name) => ({ name, exclude, followLinks })),
  ].sort((a, b) => comparePaths(a.name, b.name));
}

/** Each path once, with the reason that came last. */
export function merged(...lists: Omission[][]): Omission[] {
  return [...new Map(lists.flat().map((one) => [one.path, one])).values()].sort(byPath);
}

/** Plans, codes and commits an intake. `pack` and `add` both end here. */
export async function commitIntake(
  intake: Intake,
  writing: Writing,
  options: PackOptions & { parity: number },
  before?: Archive,
): Promise<PackReport> {
  const { job, destination } = writing;
  const pending = writing.begin(before, intake.access);
  const planner = new Planner(job, intake.firstSeries);
  const plans = await planner.plan(intake.files.splice(0));
  const scanMs = job.elapsedMs;

  const { writer } = pending;
  const { restated = [] } = intake;
  for (const entry of [...intake.others, ...restated]) writer.note(() => entry);
  const setup: PackerSetup = {
    job,
    planner,
    output: writer,
    held: intake.held,
    before,
    saved: destination.resumed
      ? savedFrames(pending.store, writer.start, writer.encryption)
      : undefined,
    onFile: options.onFile,
    onPlaced: (file) => writer.note(() => file.entry()),
  };
  const unwrapped = await unwrapFiles(plans.splice(0), intake.contentNames, setup);
  const { files, omitted, measures } = await new Packer(setup).pack(unwrapped.splice(0));
  const codeMs = job.elapsedMs - scanMs;

  const items: Item[] = [
    ...intake.others.map(plainItem),
    ...restated.map((entry) => ({ path: entry.path, entry: () => entry })),
    ...files.splice(0),
  ].sort(byPath);
  const lookAgain = async (): Promise<Omission[]> => [
    ...(await changedSince(sourcesOf(items), job)),
    ...(await intake.lookAgain()),
  ];
  const recorded = merged(intake.omitted, omitted, await lookAgain());
  const { earlierOmitted = [] } = intake;
  let archive = await pending.complete({
    entries: {
      *[Symbol.iterator]() {
        for (const item of items) yield item.entry();
      },
    },
    omitted: merged(earlierOmitted, recorded),
    sources: sourceRecords(intake.names, options, before),
    parityPercent: options.parity,
  });
  // Repair data and the read-back take long in a large job. What changed meanwhile gets a commit.
  const leftOut = merged(recorded, await lookAgain());
  if (!isDeepStrictEqual(leftOut, recorded)) {
    const contents = { entries: [], omitted: merged(earlierOmitted, leftOut) };
    archive = await writing.begin(archive).complete({ ...contents, parityPercent: options.parity });
  }
  // Each item is let go as its report is made: there may be millions.
  const reports: FileReport[] = [];
  for (let item = items.pop(); item; item = items.pop())
    if (item.report) reports.push(item.report());

  return {
    ...archive.info(),
    omitted: leftOut,
    entries: withOmissions(reports.reverse(), leftOut),
    unchanged: intake.unchanged ?? [],
    warnings: destination.warnings,
    survivesBytes: protectionWhenWhole(archive).survivesBytes,
    ...job.dispatcher.report(),
    threads: job.threads,
    elapsedMs: job.elapsedMs,
    stageMs: { scan: scanMs, code: codeMs, ...pending.stageMs },
    measures,
  };
}
