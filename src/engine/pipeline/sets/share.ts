// A share's items as they are on disk now, recognised, and in the order in which they go into parts.
import { lstatSync, statSync } from 'node:fs';
import type { Attributes } from '../../archive/catalog/entry.js';
import { groupsOf, sum } from '../../base/collections.js';
import { onDisk, parentOf, type PathText } from '../../base/path-text.js';
import type { Omission } from '../../reports.js';
import { PRIVATE, type Access, type Guard } from '../../store/access.js';
import { linkTargetAt } from '../../store/links.js';
import { accessToSources } from '../commit/intake.js';
import type { Job } from '../job.js';
import { effortFor, type Effort } from '../pack/effort.js';
import type { PlannedFile } from '../plan/planned-file.js';
import { Planner } from '../plan/planner.js';
import { Gatherer } from '../scan/gatherer.js';
import { DiskInput } from '../scan/input.js';
import { lacking, unreadable } from '../scan/walk.js';
import { familiesOf } from './genome-families.js';
import { Bond, bondBetween, isSourceItem, type PlanItem, type SourceItem } from './plan-items.js';
import { locationOf } from './plan-walk.js';
import type { SetJob } from './set-job.js';
import { hasGenomeName } from './share-cutter.js';

const OTHER_TYPE = 'it became another kind of thing while the job ran';

export interface DiskPlan extends PlannedFile {
  input: DiskInput;
}

/** One item, and what is to be written for it. */
export interface Unit {
  /** Its place in the share's plan. */
  index: number;
  item: PlanItem;
  /** With the unit before it. */
  bond: number;
  plan?: DiskPlan;
  /** A genome that follows one of its family. */
  isRelative?: boolean;
  /** A folder or a link. */
  other?: Attributes;
  omitted: Omission[];
}

export interface Share {
  number: number;
  units: Unit[];
  /** Those above the units, as far as they can be read. */
  folders: Map<PathText, Attributes>;
  access: Access;
  effort: Effort;
  /** Each part takes a fork of it, and so does not depend on who made the earlier ones. */
  planner: Planner;
}

function lookAt(
  { roots }: SetJob,
  { type, path, isFollowed = false, hardLink }: Omit<SourceItem, 'stamp'>,
  gatherer: Gatherer,
): DiskInput | Attributes | undefined {
  const [root, location] = locationOf(roots, path);
  try {
    const stats = (isFollowed ? statSync : lstatSync)(onDisk(location), { bigint: true });
    const fits = {
      file: stats.isFile(),
      folder: stats.isDirectory(),
      link: stats.isSymbolicLink(),
    };
    if (!fits[type]) return gatherer.take(lacking(path, OTHER_TYPE));
    const linkTarget = type === 'link' ? linkTargetAt(location) : undefined;
    return gatherer.take({ path, location, stats, root, isFollowed, linkTarget, hardLink });
  } catch (error) {
    return gatherer.take(unreadable(path, error));
  }
}

/** A share also tells of what it does not pack: new owners and attributes, and the first names of hard links. */
function guardsOfNamed(set: SetJob, items: PlanItem[]): Guard[] {
  const named = new Set(
    items.flatMap((item) => {
      if (item.type === 'restated') return item.path;
      return (isSourceItem(item) && item.hardLink && parentOf(item.hardLink)) || [];
    }),
  );
  const gatherer = new Gatherer();
  for (const path of named) {
    const look = (type: SourceItem['type']): unknown =>
      lookAt(set, { type, path, isFollowed: true }, gatherer);
    if (!look('file')) look('folder');
  }
  const { guards, others, files } = gatherer;
  return [...guards, ...others, ...files.map(({ attributes }) => attributes)];
}

/** The files that lie together in a folder go series by series. */
function bySeries(units: Unit[], rank: Map<PlannedFile, number>): Unit[] {
  let run = 0;
  const runOf = (unit: Unit, at: number): number => {
    const before = units[at - 1];
    const goesOn =
      unit.plan && before?.plan && parentOf(unit.item.path) === parentOf(before.item.path);
    return goesOn ? run : ++run;
  };
  const rankOf = ({ plan }: Unit): number => (plan && rank.get(plan)) ?? 0;
  return units
    .map((unit, at) => ({ unit, run: runOf(unit, at) }))
    .sort((a, b) => a.run - b.run || rankOf(a.unit) - rankOf(b.unit))
    .map(({ unit }) => unit);
}

function bondOf(before: Unit, after: Unit): number {
  const bond = bondBetween(before.item, after.item);
  const [one, other] = [before.plan?.series, after.plan?.series];
  if (bond % Bond.perLevel === 0 || (!one && !other)) return bond;
  const level = bond - (bond % Bond.perLevel);
  return level + (one?.number === other?.number ? Bond.sameSeries : Bond.sameFolder);
}

/** Where they might not fit one part, genomes go family by family. */
async function inFamilies(genomes: Unit[], partSize: number, job: Job): Promise<Unit[]> {
  const inputs = genomes.map(({ plan }) => (plan as DiskPlan).input);
  const mayBeCut = inputs.length > 1 && sum(inputs, ({ size }) => size) > partSize / 2;
  const families = mayBeCut
    ? await familiesOf(
        inputs.map(({ location }) => location),
        job,
      )
    : [];
  const members = genomes.map((unit, at) => ({ unit, family: families[at] }));
  return groupsOf(members, ({ family }) => family).flatMap((family) =>
    family.map(({ unit }, at) => ({
      ...unit,
      bond: at === 0 ? 0 : Bond.sameSeries,
      isRelative: mayBeCut && at > 0,
    })),
  );
}

export async function loadShare(
  set: SetJob,
  number: number,
  items: PlanItem[],
  job: Job,
): Promise<Share> {
  const gatherer = new Gatherer();
  const unitOfInput = new Map<unknown, Unit>();
  const folders = new Map<PathText, Attributes>();
  const units: Unit[] = [];
  for (const [index, item] of items.entries()) {
    const found = isSourceItem(item) ? lookAt(set, item, gatherer) : undefined;
    const unit: Unit = { index, item, bond: 0, omitted: gatherer.omitted.splice(0) };
    if (item.type === 'omission')
      unit.omitted.push({ path: item.path, reason: item.reason, missing: item.missing });
    if (found instanceof DiskInput) unitOfInput.set(found, unit);
    else unit.other = found;
    if (unit.other?.type === 'folder') folders.set(item.path, unit.other);
    units.push(unit);
    await job.advance();
  }
  const lookedAt = new Set(folders.keys());
  for (const { path } of items) {
    for (let above = parentOf(path); above && !lookedAt.has(above); above = parentOf(above)) {
      const folder = lookAt(set, { type: 'folder', path: above, isFollowed: true }, gatherer);
      if (folder) folders.set(above, folder as Attributes);
      lookedAt.add(above);
    }
  }
  for (const guard of guardsOfNamed(set, items)) gatherer.guards.push(guard);

  const planner = new Planner(job, 'by-name');
  const plans = await planner.plan(gatherer.files);
  for (const plan of plans) (unitOfInput.get(plan.input) as Unit).plan = plan as DiskPlan;
  const isGenome = ({ plan, item }: Unit): boolean =>
    plan?.hasMembers
      ? hasGenomeName(item.path)
      : !!plan?.regions.some(({ shape }) => shape.kind === 'sequence');
  const usual = bySeries(
    units.filter((unit) => !isGenome(unit)),
    new Map(plans.map((plan, rank) => [plan, rank])),
  );
  for (const [at, unit] of usual.entries())
    if (at > 0) unit.bond = bondOf(usual[at - 1] as Unit, unit);
  return {
    number,
    units: [
      ...usual,
      ...(await inFamilies(units.filter(isGenome), set.plan.options.partSize, job)),
    ],
    folders,
    // Where nothing could be looked at, nothing says who may see the names.
    access: gatherer.guards.length > 0 ? accessToSources(gatherer) : PRIVATE,
    effort: effortFor(plans),
    planner,
  };
}
