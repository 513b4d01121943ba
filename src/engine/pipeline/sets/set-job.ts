// A `pack` or `add` of a set, as its work folder keeps it. Any process can take it up from there.
import { createHash, randomBytes } from 'node:crypto';
import type { Archive } from '../../archive/archive.js';
import type { SourceRecord } from '../../archive/catalog/catalog.js';
import { inBase64, type Encryption } from '../../archive/keys/encryption.js';
import type { Keyring } from '../../archive/keys/keyring.js';
import { PLAN, type WorkFolder } from '../../archive/set/work-folder.js';
import { sum, without } from '../../base/collections.js';
import { ColdframeError, damage } from '../../base/errors.js';
import type { PathText } from '../../base/path-text.js';
import { LIMITS } from '../../frames/limits.js';
import type { AddOptions, RecordedOptions } from '../../options.js';
import { commitTime, isReproducible } from '../commit-time.js';
import { sourceRecords } from '../commit/intake.js';
import { claimOf, recordedOptions } from '../commit/unfinished-job.js';
import type { Job } from '../job.js';
import { nameSources, rootsOf } from '../scan/scan.js';
import type { ScanRoot } from '../scan/walk.js';
import { bytesOfItem, isSourceItem, type PlanItem } from './plan-items.js';
import { PlanWalk } from './plan-walk.js';
import { ShareCutter } from './share-cutter.js';

/** Most data shrinks to a third or so. More would leave a cluster with too few shares. */
export const PARTS_OF_SOURCE_PER_SHARE = 4;
const ID_BYTES = 4;

interface ShareSize {
  items: number;
  files: number;
  bytes: number;
}

export interface SetPlan {
  /** See `Claim`. */
  job: string;
  id: string;
  /** The `id` of the set, and the number of the commit that is to be made. */
  set: string;
  commit: number;
  /** See `PartRecord`. */
  follows: string | null;
  time: number;
  omitsTimes: boolean;
  sources: [name: PathText, location: string][];
  sourceRecords: SourceRecord[];
  options: RecordedOptions & { partSize: number; parity: number };
  shares: ShareSize[];
  /** How many lists of watched items there are. */
  watched: number;
  warnings: string[];
}

export interface PlanOrder {
  sources: string[];
  /** The set's name once the job is done. */
  path: string;
  /** As they were given. The job's record has only those, so that it matches the same command again. */
  options: AddOptions;
  partSize: number;
  parity: number;
  /** The set that is added to. */
  before?: Archive;
  encryption?: Encryption;
  /** Its shares are to be run by other processes. */
  isShared?: boolean;
  warnings: string[];
}

/** What a copy of the sources would have too. */
function lastingPartOf(item: PlanItem): unknown {
  if (!isSourceItem(item) || item.type !== 'file') return item;
  return { ...item, stamp: item.stamp.slice(0, item.stamp.lastIndexOf(' ')) };
}

export class SetJob {
  readonly roots: ScanRoot[];

  private constructor(
    readonly work: WorkFolder,
    readonly plan: SetPlan,
    readonly encryption?: Encryption,
  ) {
    this.roots = rootsOf(plan.sources, plan.options);
  }

  /** Walks the sources and stores the plan. The work folder must be locked, and clear. */
  static async plan(work: WorkFolder, order: PlanOrder, job: Job): Promise<SetJob> {
    const { options, partSize, parity, before, encryption, warnings } = order;
    const [sources, time] = [[...nameSources(order.sources)], commitTime()];
    const recorded = {
      ...recordedOptions(options),
      partSize,
      parity,
    };
    const digest = before?.digest ?? null;
    const lasting = isReproducible() && !encryption ? createHash('sha256') : undefined;
    lasting?.update(JSON.stringify([digest, time, without(recorded, 'force', 'memory')]));

    const shares: ShareSize[] = [];
    const keep = async (items: PlanItem[]): Promise<void> => {
      const files = items.filter(({ type }) => type === 'file').length;
      if (
        shares.push({ items: items.length, files, bytes: sum(items, bytesOfItem) }) >= LIMITS.parts
      )
        throw new ColdframeError(
          'usage',
          `A set has at most ${LIMITS.parts} parts. Make them larger.`,
        );
      lasting?.update(JSON.stringify(items.map(lastingPartOf)));
      await work.put(`share-${shares.length}`, items, encryption?.key);
    };
    const cutter = new ShareCutter(options.shareSize ?? PARTS_OF_SOURCE_PER_SHARE * partSize);
    const walk = new PlanWalk(
      rootsOf(sources, options),
      [order.path, work.folder],
      job,
      warnings,
      before,
    );
    let [watchedLists, doneBytes, doneFiles] = [0, 0, 0];
    for await (const { taken, watched } of walk.stretches()) {
      for (const item of taken) {
        const share = cutter.add(item);
        if (share) await keep(share);
      }
      if (watched.length > 0) await work.put(`watched-${++watchedLists}`, watched, encryption?.key);
      const files = [...taken, ...watched].filter(({ type }) => type === 'file');
      [doneBytes, doneFiles] = [doneBytes + sum(files, bytesOfItem), doneFiles + files.length];
      job.showAs({ stage: 'scanning', doneBytes, doneFiles, totalBytes: 0, totalFiles: 0 });
      await job.advance();
    }
    for (const share of cutter.rest()) await keep(share);

    const id = (lasting?.digest() ?? randomBytes(ID_BYTES)).toString('hex', 0, ID_BYTES);
    const plan: SetPlan = {
      job: claimOf(before ? 'add' : 'pack', order.sources, options).job,
      ...{ id, time, sources, shares, warnings },
      set: before?.set?.id ?? id,
      commit: (before?.last.commit.number ?? 0) + 1,
      follows: before?.set?.job ?? null,
      omitsTimes: isReproducible(),
      sourceRecords: sourceRecords(
        sources.map(([name]) => name),
        options,
        before,
      ),
      options: recorded,
      watched: watchedLists,
    };
    await work.put(PLAN, plan, encryption?.key);
    await work.stake({
      id,
      before: digest,
      isShared: order.isShared,
      keys: encryption && inBase64(encryption),
    });
    return new SetJob(work, plan, encryption);
  }

  /** The job that a work folder holds, unless there is none, or it has put its index in place. */
  static open(work: WorkFolder, keyring: Keyring): SetJob | undefined {
    const leftover = work.leftover();
    const opened = leftover?.keys && keyring.unlock(leftover.keys, work.folder);
    if (leftover && !opened) keyring.requireNoKeyFor(work.folder);
    const plan = leftover && work.get<SetPlan>(PLAN, opened?.key);
    return plan && new SetJob(work, plan, opened);
  }

  /** Shares count from 1. */
  itemsOf(kind: 'share' | 'watched', number: number): PlanItem[] {
    const items = this.work.get<PlanItem[]>(`${kind}-${number}`, this.encryption?.key);
    if (items) return items;
    this.requireAlive();
    throw damage(`${this.work.pathOf(`${kind}-${number}`)} is missing.`);
  }

  /** Another process may have finished the job, or discarded it. */
  get isAlive(): boolean {
    return this.work.has(PLAN) && this.work.claim?.id === this.plan.id;
  }

  requireAlive(): void {
    if (!this.isAlive)
      throw new ColdframeError('failed', `The job in ${this.work.folder} has ended meanwhile.`);
  }
}
