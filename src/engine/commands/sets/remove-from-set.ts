// `remove` of a set. The index tells which parts are concerned, and only those are needed.
import { isDeepStrictEqual } from 'node:util';
import type { Archive } from '../../archive/archive.js';
import type { Entry } from '../../archive/catalog/entry.js';
import { hashesOf } from '../../archive/catalog/wrapping.js';
import { requireShown, withArchive } from '../../archive/open-archive.js';
import type { PartRow } from '../../archive/set/records.js';
import { comparePaths, pathText, type PathText } from '../../base/path-text.js';
import { countLeading } from '../../base/ranges.js';
import type { Job } from '../../pipeline/job.js';
import { summaryOf } from '../../pipeline/sets/part-summary.js';
import type { RemoveReport } from '../../reports.js';
import { erasureFor, withoutErased, type Erasure } from '../remove/erasure.js';
import { changesOf, reasonsNaming } from '../remove/removal-plan.js';
import type { RemoveOptions } from '../../options.js';
import { blamingDamageOn } from '../remove/rewrite.js';
import { withLockedSet } from './locked-set.js';
import { cargoOf, type Edit } from './rewrite/cargo.js';
import { OldPart } from './rewrite/old-part.js';
import { isHere, withListedPart } from './rewrite/rewrite-parts.js';

const OUTCOME = 'nothing was removed';
const ENTRIES_PER_PAUSE = 256;

interface SetRemoval extends Pick<RemoveReport, 'removed' | 'copiesKept'> {
  edit: Edit;
  rows: PartRow[];
}

const sorted = (paths: Iterable<PathText>): PathText[] => [...new Set(paths)].sort(comparePaths);

/** Every version of every entry, with the commit that brought it. New permissions alone make no version. */
async function forEachVersion(
  index: Archive,
  job: Job,
  visit: (entry: Entry, commit: number) => void,
): Promise<void> {
  const commitOf = new Map(index.set?.parts.map(({ name, commit }) => [name, commit]));
  let seen = 0;
  for (let commit = 1; commit <= index.last.commit.number; commit++) {
    for (const entry of changesOf(index, commit)) {
      if (commitOf.get(entry.parts?.[0] ?? '') === commit) visit(entry, commit);
      if (++seen % ENTRIES_PER_PAUSE === 0) await job.advance();
    }
  }
}

/** Whether any range of a row reaches one of the paths, or what lies below it. */
function mentionsAnyOf({ paths, covers }: Erasure): (row: PartRow) => boolean {
  const starts = sorted(paths.flatMap((path) => [path, `${path}/`]));
  return ({ mentions }) =>
    mentions.some((range) => {
      const [from, to] = range.map(pathText) as [PathText, PathText];
      const next = starts[countLeading(starts, (start) => comparePaths(start, from) < 0)];
      return covers(from) || (next !== undefined && comparePaths(next, to) <= 0);
    });
}

async function planSetRemoval(index: Archive, erasure: Erasure, job: Job): Promise<SetRemoval> {
  const { covers } = erasure;
  const [concerned, removed, hashes] = [new Set<string>(), new Set<PathText>(), new Set<string>()];
  job.begin('scanning', 0);
  await forEachVersion(index, job, ({ path, parts = [], content }) => {
    if (!covers(path)) return;
    removed.add(path);
    for (const name of parts) concerned.add(name);
    for (const hash of content?.size ? hashesOf(content) : []) hashes.add(hash);
  });

  // Where the first name of a hard-linked file goes, the next one of each commit takes its place.
  const heirs = new Map<string, PathText>();
  const tellsOfErased = reasonsNaming(removed);
  const edit: Edit = {
    erases: covers,
    sources: (sources) => withoutErased(sources, erasure),
    entry(entry, commit) {
      const { path, hardLink, content } = entry;
      if (content && tellsOfErased(entry))
        entry = { ...entry, content: { ...content, coding: undefined } };
      if (hardLink === undefined || !covers(hardLink)) return entry;
      const heir = heirs.get(`${commit} ${hardLink}`);
      return { ...entry, hardLink: heir === path ? undefined : heir };
    },
  };
  const copiesKept: PathText[] = [];
  await forEachVersion(index, job, (entry, commit) => {
    const { path, hardLink, parts = [], content } = entry;
    if (covers(path)) return;
    const key = hardLink !== undefined && covers(hardLink) && `${commit} ${hardLink}`;
    if (key && !heirs.has(key)) heirs.set(key, path);
    if (edit.entry(entry, commit) !== entry) for (const name of parts) concerned.add(name);
    if (content && hashesOf(content).some((hash) => hashes.has(hash))) copiesKept.push(path);
  });
  index.requireSound();

  const mayMention = mentionsAnyOf(erasure);
  const isConcerned = async (row: PartRow): Promise<boolean> => {
    const sources = row.hasSources ? index.at(row.commit).catalog.sources : [];
    if (concerned.has(row.name) || !isDeepStrictEqual(sources, edit.sources(sources))) return true;
    if (!mayMention(row)) return false;
    const isEdited = (part: Archive): boolean =>
      cargoOf(part, summaryOf(part).record, edit).isEdited || part.damage.length > 0;
    return !isHere(index, row) || withListedPart(index, row, job, isEdited);
  };
  const rows: PartRow[] = [];
  for (const row of index.set?.parts ?? []) if (await isConcerned(row)) rows.push(row);
  return {
    edit,
    rows,
    removed: sorted([...removed, ...erasure.omitted]),
    copiesKept: sorted(copiesKept),
  };
}

export function removeFromSet(
  folder: string,
  paths: PathText[],
  options: RemoveOptions,
  job: Job,
): Promise<RemoveReport> {
  const planned = (index: Archive): Promise<SetRemoval> => {
    requireShown(index, options);
    index.requireSound();
    return blamingDamageOn(
      index,
      OUTCOME,
      planSetRemoval(index, erasureFor(index, paths, options.include), job),
    );
  };
  if (options.dryRun) {
    return withArchive(folder, { keyring: job.keyring }, async (index) => {
      const { edit, rows, ...found } = await planned(index);
      const recodedIn = async (part: Archive): Promise<PathText[]> =>
        (await OldPart.survey(part, edit, job)).recoded;
      const recoded: PathText[][] = [];
      for (const row of rows.filter((one) => isHere(index, one)))
        recoded.push(
          await blamingDamageOn(index, OUTCOME, withListedPart(index, row, job, recodedIn)),
        );
      return {
        ...{ ...index.info(), ...found, recoded: sorted(recoded.flat()) },
        rewritten: rows.map((row) => ({
          name: row.name,
          present: isHere(index, row),
          replacedBy: [],
        })),
        ...{ dryRun: true, warnings: [], elapsedMs: job.elapsedMs },
      };
    });
  }
  return withLockedSet(folder, 'remove', options, job, async (set) => {
    const { edit, rows, ...found } = await planned(set.index);
    const [changed, recoded] = await set.rewrite(rows, {
      edit,
      encryption: set.index.encryption,
      outcome: OUTCOME,
      otherNames: 'still hold the removed files',
    });
    return {
      ...changed,
      ...found,
      recoded: sorted(recoded),
      dryRun: false,
      elapsedMs: job.elapsedMs,
    };
  });
}
