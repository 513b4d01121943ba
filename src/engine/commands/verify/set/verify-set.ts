import type { Archive } from '../../../archive/archive.js';
import type { Entry } from '../../../archive/catalog/entry.js';
import { oldPartsIn } from '../../../archive/set/old-parts.js';
import type { PartFiles } from '../../../archive/set/part-files.js';
import { strayParts, type Stray } from '../../../archive/set/strays.js';
import { fromIndexIn } from '../../../archive/set/work-folder.js';
import { inRuns, sum } from '../../../base/collections.js';
import { comparePaths } from '../../../base/path-text.js';
import { BATCH_ENTRIES, EntrySink, type OnEntries } from '../../../files/entry-sink.js';
import { withOmissions } from '../../../files/file-report.js';
import { streamSelected } from '../../../files/select-entries.js';
import { auditOnPool } from '../../../pipeline/check/audit-frames.js';
import type { Job } from '../../../pipeline/job.js';
import type { Damage, PartVerdict, Protection, VerifyReport } from '../../../reports.js';
import { compareWithDisk, hasDifferences } from '../against.js';
import { allDamage, assessProtection } from '../assess.js';
import { allChecked, checkEntries, checkedAmong, damagedAmong } from '../check-entries.js';
import { pairWithArchive, type Pairing } from '../counterparts.js';
import { readsAll, type VerifyRequest, type VerifyScope } from '../request.js';
import { requireSameParts } from '../still-there.js';
import {
  allPartsOf,
  startOfVerifying,
  verifyUnit,
  verifyUnitsOf,
  type VerifiedPart,
} from './units.js';
import type { PartResult } from './verify-part.js';

export interface JoinHooks {
  /** Gets the entries that no unit has answered for. */
  onEntries?: OnEntries;
  /** The sources to compare with. */
  pairing?: Pairing;
}

interface Rest extends Pick<PartResult, 'checked' | 'damagedFiles'> {
  isAgreed: boolean;
}

const NEEDED = 'it may hold what no other part does, as when the index is older than it';

const noRest = (): Rest => ({ checked: checkedAmong([]), damagedFiles: [], isAgreed: true });

/** Decodes, through the index, what no part has answered for. It also counts what the parts should have. */
async function checkRest(
  index: Archive,
  results: PartResult[],
  { include }: VerifyScope,
  job: Job,
  onEntries?: OnEntries,
): Promise<Rest> {
  const found = noRest();
  const answered = sum(results, ({ entries }) => entries ?? 0);
  if (answered === sum(index.catalog.commit.root.pages, ([, entries]) => entries)) return found;
  const settled = new Set(results.flatMap(({ name, entries }) => (entries === null ? [] : name)));
  let expected = 0;
  function* rest(): Generator<Entry | undefined> {
    for (const entry of streamSelected(index, { include })) {
      const isSettled = settled.has(entry.parts?.at(-1) ?? '');
      expected += Number(isSettled);
      yield isSettled ? undefined : entry;
    }
  }
  for (const run of inRuns(rest(), BATCH_ENTRIES)) {
    const reports = await checkEntries(
      index,
      run.filter((entry) => !!entry),
      job,
    );
    found.damagedFiles.push(...damagedAmong(reports));
    found.checked = allChecked([found.checked, checkedAmong(reports)]);
    await onEntries?.(withOmissions(reports, index.catalog.omitted));
  }
  return { ...found, isAgreed: expected === answered };
}

/** `repair` mends each part from its own repair data, can rebuild the index from whole parts, and leaves spare strays out. */
function protectionOfSet(
  ofIndex: Protection,
  results: PartResult[],
  {
    hasOtherFault,
    hasStrays,
    canReindex,
  }: Record<'hasOtherFault' | 'hasStrays' | 'canReindex', boolean>,
): Protection {
  const ofParts = results.map(({ protection }) => protection);
  const all = [ofIndex, ...ofParts];
  const least = (field: 'survivesBytes' | 'fullBytes'): number =>
    all.reduce((lowest, one) => Math.min(lowest, one[field]), Infinity);
  const isSound = !hasOtherFault && !hasStrays && all.every(({ mendable }) => mendable === null);
  const mendable =
    !hasOtherFault &&
    ofParts.every((one) => one.mendable !== false) &&
    (ofIndex.mendable !== false || canReindex);
  return {
    mendable: isSound ? null : mendable,
    repairable: !isSound && (mendable || all.some(({ repairable }) => repairable)),
    survivesBytes: least('survivesBytes'),
    fullBytes: least('fullBytes'),
  };
}

/** An `add` that has ended since the index was opened has listed its parts. */
function stillUnlisted(folder: string, strays: Stray[]): Stray[] {
  if (strays.length === 0) return [];
  const listed = new Set(fromIndexIn(folder, ({ set }) => set?.parts.map(({ name }) => name)));
  return strays.filter(({ name }) => !listed.has(name));
}

/** Checks the index itself, and makes the report from the results of all the units. It has no `entries`. */
export async function joinVerification(
  index: Archive,
  results: VerifiedPart[],
  scope: VerifyScope,
  job: Job,
  { onEntries, pairing }: JoinHooks = {},
): Promise<VerifyReport> {
  const { storedOnly = false, include } = scope;
  job.begin('checking', index.last.length);
  const audited = await auditOnPool(index, job);
  const rest = storedOnly
    ? noRest()
    : await checkRest(index, results, scope, job, onEntries).finally(() => index.closeParts());
  const info = index.info();
  const ofIndex = allDamage(index, audited);
  const indexProtection = await assessProtection(index, ofIndex, false, job);

  // What a lost page held is no disagreement.
  const disputed = results.find((one) => one.disputed !== undefined)?.disputed;
  const isDisputed =
    index.catalog.damage.length === 0 && (disputed !== undefined || !rest.isAgreed);
  const about = disputed === undefined ? '' : `, starting with ${disputed}`;
  const { folder } = index.partFiles as PartFiles;
  const lost = new Set(
    results.flatMap(({ name, protection }) => (protection.mendable === false ? name : [])),
  );
  const isUsable = (name: string): boolean => !lost.has(name);
  const strays = readsAll(scope)
    ? stillUnlisted(folder, strayParts(index, folder, { isUsable }))
    : [];
  const others: Damage[] = [
    ...(isDisputed ? [{ what: `the index does not list what its parts do${about}` }] : []),
    ...strays.map(({ name: part, isNeeded }) => ({
      what: `the part ${part} is stray: ${isNeeded ? NEEDED : 'the index does not list it'}`,
      part,
    })),
  ].map((one) => ({ offset: 0, length: 0, ...one }));
  const damage = [
    ...ofIndex.map((one) => ({ ...one, what: `in the index, ${one.what}` })),
    ...results.flatMap((one) => one.damage),
    ...others,
  ];
  const damagedFiles = [...results, rest].flatMap((one) => one.damagedFiles).sort(comparePaths);
  const byName = new Map(results.map((one) => [one.name, one]));
  const parts = allPartsOf(index).map(({ name }): PartVerdict => {
    const { status = 'unchecked', protection } = byName.get(name) ?? {};
    return { name, status, mendable: protection?.mendable ?? null };
  });
  const differences = pairing ? await compareWithDisk(index, pairing, job, include) : null;
  requireSameParts(
    folder,
    results.filter((one) => one.damage.length === 0),
  );
  return {
    ...info,
    ok: damage.length + damagedFiles.length === 0 && !hasDifferences(differences),
    ...{ storedOnly, entries: [], damage, damagedFiles, differences },
    checked: allChecked([...results, rest].map(({ checked }) => checked)),
    oldParts: oldPartsIn(folder),
    uncommittedBytes: Math.max(0, index.stored.size - index.last.length),
    protection: protectionOfSet(indexProtection, results, {
      // Nothing here shows that the needed strays are whole, or all there.
      hasOtherFault:
        isDisputed ||
        strays.some(({ isNeeded }) => isNeeded) ||
        (damagedFiles.length > 0 && damage.length === 0),
      hasStrays: strays.length > 0,
      canReindex: !info.encrypted || !!index.encryption,
    }),
    parts: [
      ...parts,
      ...strays.map(({ name }): PartVerdict => ({ name, status: 'stray', mendable: null })),
    ],
    ...job.dispatcher.report(),
    elapsedMs: job.elapsedMs,
  };
}

/** All the units, one after another. */
export async function verifySet(
  index: Archive,
  request: VerifyRequest,
  job: Job,
): Promise<VerifyReport> {
  const { against, include = [], storedOnly } = request;
  const sink = new EntrySink(request.onEntries);
  if (include.length === 0 && !storedOnly) sink.expect(index.catalog.totals.files);
  const units = verifyUnitsOf(index, request);
  const pairing = against && pairWithArchive(index, against);
  const progress = startOfVerifying(units);
  const results: VerifiedPart[] = [];
  for (const unit of units) {
    results.push(
      ...(await verifyUnit(index, unit, request, job, { onEntries: sink.take, progress })),
    );
    progress.doneBytes += unit.bytes;
    progress.doneFiles += unit.files;
  }
  const report = await joinVerification(index, results, request, job, {
    onEntries: sink.take,
    pairing,
  });
  return { ...report, entries: sink.entries };
}
