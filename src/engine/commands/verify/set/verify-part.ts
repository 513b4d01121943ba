import { Archive } from '../../../archive/archive.js';
import { ArchiveFile } from '../../../archive/archive-file.js';
import { mendableWithoutCatalog, protectionWhenWhole } from '../../../archive/parity/protection.js';
import type { PartFiles } from '../../../archive/set/part-files.js';
import type { PartRow } from '../../../archive/set/records.js';
import { sum } from '../../../base/collections.js';
import { ColdframeError, causeOf, onlyDamage } from '../../../base/errors.js';
import type { PathText } from '../../../base/path-text.js';
import { counted } from '../../../base/wording.js';
import type { OnEntries } from '../../../files/entry-sink.js';
import { withOmissions } from '../../../files/file-report.js';
import { Inclusion } from '../../../files/inclusion.js';
import { auditOnPool } from '../../../pipeline/check/audit-frames.js';
import type { Job } from '../../../pipeline/job.js';
import type { Checked, Damage, PartStatus, Protection } from '../../../reports.js';
import { openStore, type Store } from '../../../store/store.js';
import { allDamage, assessProtection } from '../assess.js';
import { checkedAmong, damagedAmong } from '../check-entries.js';
import { readsAll, type VerifyScope } from '../request.js';
import { identifyPart, type Misfit } from './identify-part.js';
import { decodePart, listPart, type PartListing, type Spans } from './part-files-check.js';

/** What became of one part. JSON can hold it. */
export interface PartResult {
  name: string;
  status: PartStatus;
  damage: Damage[];
  protection: Protection;
  /** How many of the index's entries it has answered for. Null if it could answer for none. */
  entries: number | null;
  checked: Checked;
  damagedFiles: PathText[];
  /** A path on which it and the index disagree. */
  disputed?: PathText;
}

export interface PartOrder {
  index: Archive;
  scope: VerifyScope;
  spans: Spans;
  onEntries?: OnEntries;
}

const UNPROTECTED = { repairable: false, survivesBytes: 0, fullBytes: 0 };

function unusable(
  { name, bytes }: PartRow,
  { status, what }: Misfit,
  mendable = false,
): PartResult {
  return {
    ...{ name, status, entries: null, checked: checkedAmong([]), damagedFiles: [] },
    damage: [{ offset: 0, length: bytes, what: `the part ${name} ${what}`, part: name }],
    protection: { ...UNPROTECTED, mendable, repairable: mendable },
  };
}

/** Undefined where no file of the part is to be decoded, or its own catalog cannot tell of them all. */
async function listingOf(
  { index, scope }: PartOrder,
  row: PartRow,
  part: Archive,
  job: Job,
): Promise<PartListing | undefined> {
  if (scope.storedOnly || row.commit > index.catalog.commit.number) return undefined;
  if (!part.last.commit.root.part) return undefined;
  const listing = await listPart(index, row, part, new Inclusion(scope.include), job).catch(
    onlyDamage,
  );
  return listing instanceof ColdframeError || part.catalog.damage.length > 0 ? undefined : listing;
}

async function checkOpen(
  order: PartOrder,
  row: PartRow,
  part: Archive,
  job: Job,
): Promise<PartResult> {
  const { index, scope, spans, onEntries } = order;
  const { name, bytes } = row;
  const listing = await listingOf(order, row, part, job);
  // What the index says otherwise of is decoded as the index has it.
  const agreed = listing?.disputed === undefined ? listing : undefined;
  const entries = [...(agreed?.current ?? []), ...(agreed?.pieces.map(({ entry }) => entry) ?? [])];
  const decodedBytes = sum(entries, ({ content }) => content?.size ?? 0);
  job.begin('verifying', (readsAll(scope) ? bytes : 0) + decodedBytes, entries.length);
  let audited = readsAll(scope) ? await auditOnPool(part, job) : undefined;
  const { reports = [], hasLoss = false } = agreed
    ? await decodePart(index, part, agreed, spans, job)
    : {};
  await onEntries?.(withOmissions(reports, index.catalog.omitted));
  // What can be mended depends on all the damage that there is.
  if (hasLoss || !agreed || part.damage.length > 0) audited ??= await auditOnPool(part, job);

  const found = allDamage(part, audited);
  const surplus = part.stored.size - bytes;
  if (found.length === 0 && surplus !== 0) {
    const what = `it has ${counted(part.stored.size, 'byte')}, and the index lists ${bytes}`;
    found.push({ offset: bytes, length: Math.max(0, surplus), what });
  }
  const isOnlyLonger = surplus > 0 && !hasLoss && found.every(({ offset }) => offset >= bytes);
  const protection = isOnlyLonger
    ? { ...protectionWhenWhole(part), mendable: true, repairable: true }
    : found.length > 0 || (audited && !scope.storedOnly)
      ? await assessProtection(part, found, hasLoss, job)
      : protectionWhenWhole(part);
  if (hasLoss && found.length === 0)
    found.push({ offset: 0, length: 0, what: 'a file does not match its SHA-256' });
  return {
    name,
    status: found.length > 0 ? 'damaged' : audited ? 'whole' : 'unchecked',
    damage: found.map((one) => ({ ...one, what: `in the part ${name}, ${one.what}`, part: name })),
    protection,
    entries: agreed ? reports.length : null,
    checked: checkedAmong(reports),
    damagedFiles: damagedAmong(reports),
    disputed: listing?.disputed,
  };
}

/** Verifies a part as the archive that it is, and as the part that the index lists. */
export async function verifyPart(order: PartOrder, row: PartRow, job: Job): Promise<PartResult> {
  const { index } = order;
  const files = index.partFiles as PartFiles;
  if (!files.isHere(row.name)) return unusable(row, { status: 'missing', what: 'is missing' });
  let store: Store;
  try {
    store = openStore(files.pathOf(row.name));
  } catch (error) {
    const what = `cannot be read: ${causeOf(error).replace(/\.$/, '')}`;
    return unusable(row, { status: 'unreadable', what });
  }
  try {
    if (!store.stats().isFile())
      return unusable(row, { status: 'foreign', what: 'is foreign: it is not a file' });
    store.evictFromCache();
    const file = new ArchiveFile(store, false, index.encryption);
    const part = identifyPart(index, row, file);
    if (part instanceof Archive) return await checkOpen(order, row, part, job);
    const mendable =
      part.status === 'damaged' && (await mendableWithoutCatalog(file, () => job.advance()));
    return unusable(row, part, mendable);
  } finally {
    store.close();
  }
}
