// How far a share has got. Its parts themselves say that, so a task that is killed or run twice loses nothing.
import { join } from 'node:path';
import { withArchive } from '../../archive/open-archive.js';
import { stampOf } from '../../archive/set/part-files.js';
import { partNameOf, type PieceRecord } from '../../archive/set/records.js';
import { sum } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { joined, type Range } from '../../base/ranges.js';
import { auditOnPool } from '../check/audit-frames.js';
import type { Job } from '../job.js';
import { summaryOf, type PartSummary } from './part-summary.js';
import type { SetJob } from './set-job.js';
import type { WrittenPart } from './write-part.js';

/** What a task knows of a part that it has read back, and the part itself does not say. */
export interface Receipt extends Pick<WrittenPart, 'stamps' | 'warnings'> {
  /** Of the part's file. */
  stamp: string;
}

export const receiptName = (digest: string): string => `receipt-${digest}`;

export class ShareState {
  readonly parts: (PartSummary & { receipt?: Receipt })[] = [];
  /** What is wrong with the part after those, if there is a file of its name. */
  fault?: string;
  /** The items that the parts have dealt with. */
  done: Range[] = [];
  /** Those of a file that goes on in the next part. */
  pieces: PieceRecord[] = [];

  constructor(
    private readonly set: SetJob,
    readonly share: number,
    private readonly itemCount: number,
  ) {}

  get isComplete(): boolean {
    return this.parts.at(-1)?.record.isLast ?? false;
  }

  get nextName(): string {
    const { commit, id } = this.set.plan;
    return partNameOf({ commit, share: this.share, place: this.parts.length + 1 }, id);
  }

  /** The share's files among these, that do not continue the parts so far. */
  strayAmong(names: string[]): string[] {
    const start = this.nextName.split('-', 2).join('-');
    const good = new Set(this.parts.map(({ row }) => row.name));
    return names.filter((name) => name.startsWith(`${start}-`) && !good.has(name));
  }

  /** Takes in the parts that have come since it last looked, up to the first that is missing or wrong. */
  async catchUp(job: Job): Promise<this> {
    const absent = stampOf('');
    for (this.fault = undefined; !this.isComplete && !this.fault;) {
      const path = join(this.set.work.folder, this.nextName);
      if (stampOf(path) === absent) break;
      this.fault = await this.follow(path, job).catch((error: unknown) => {
        if (error instanceof ColdframeError && error.kind !== 'cancelled') return error.message;
        throw error;
      });
    }
    return this;
  }

  private follow(path: string, job: Job): Promise<string | undefined> {
    const { work, plan, encryption } = this.set;
    return withArchive(path, { keyring: job.keyring }, async (part) => {
      const summary = summaryOf(part);
      const { name, items, pieces, isLast } = summary.record;
      const receipt = work.get<Receipt>(receiptName(part.digest), encryption?.key);
      // A file that has been touched since its task read it back is read again.
      const faults = receipt?.stamp === stampOf(path) ? [] : await auditOnPool(part, job);
      const [fault] = [...part.damage, ...faults];
      if (fault) return `${path} is damaged: ${fault.what}.`;

      const all = [...this.done, ...items];
      const done = joined(all);
      const count = (ranges: Range[]): number => sum(ranges, ([from, to]) => to - from);
      const open = this.pieces.at(-1);
      const continues = ({ offset }: PieceRecord): boolean =>
        offset === 0 || (!!open && offset === open.offset + open.length);
      const follows =
        name === this.nextName &&
        !!part.encryption === !!encryption &&
        summary.row.bytes <= plan.options.partSize &&
        count(done) === count(all) &&
        isLast === (count(done) === this.itemCount) &&
        pieces.every(continues);
      if (!follows) return `${path} is not the part that belongs there.`;
      const last = pieces.at(-1);
      this.pieces = !last || last.fileSha256 ? [] : [...(last.offset > 0 ? this.pieces : []), last];
      this.done = done;
      this.parts.push({ ...summary, receipt });
      return undefined;
    });
  }
}
