// Goes through a file's members, and opens each stream among them that is worth rebuilding.
import { sum } from '../../base/collections.js';
import { MAX_DEPTH, Members, listMembers, type Opened } from '../../formats/members/members.js';
import type { Member } from '../../formats/reading.js';
import type { Recognition } from '../../formats/recognition.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { inBatches } from '../../runtime/batcher.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { ContentSource } from '../../wrappers/content-source.js';
import { MAX_RECIPE_BYTES } from '../../wrappers/recipe.js';
import { keepingOf, wrapperNamed } from '../../wrappers/registry.js';
import type { Job } from '../job.js';
import type { Planner } from '../plan/planner.js';
import type { DiskInput } from '../scan/input.js';
import {
  asContents,
  joinContents,
  type Contents,
  type FoundContents,
  type OpenStream,
} from './contents.js';
import { describe, expectedSaving } from './judge-stream.js';
import { DATA_FOLLOWS, NO_GAIN, TOO_DEEP, TOO_MANY_CORRECTIONS, type Refusal } from './refusal.js';
import { Stream, type Holder } from './stream.js';
import { scanWrappedTask } from './tasks.js';

/** A shorter stream cannot pay for its recipe and its tasks. */
export const LEAST_STREAM_BYTES = 2048;

/** Where some bytes lie, and in how many containers. */
interface Place {
  holder: DiskInput | Holder;
  start: number;
  depth: number;
}

/** A member that is left as it is has only the cause, if there is one to tell. */
type Verdict = FoundContents | { refusal?: Refusal };

/** Like `Promise.all`, but no work is still reading the file when it fails. */
async function allEnded<Result>(work: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

function graver(known: Refusal | undefined, other: Refusal | undefined): Refusal | undefined {
  return !known || (other?.alarming && !known.alarming) ? other : known;
}

export class Explorer {
  constructor(
    private readonly file: DiskInput,
    private readonly planner: Planner,
    private readonly job: Job,
    /** How many members of a container to work on at once. */
    private readonly width: number,
  ) {}

  exploreFile(opened: Opened): Promise<Contents> {
    return this.explore(opened, { holder: this.file, start: 0, depth: 0 });
  }

  /** For a file that is one stream. That may hold as much as its format allows. */
  openFile(file: Opened, exactly: boolean): Promise<OpenStream | Refusal> {
    const list = [...listMembers(file.examined, file.probe.size)];
    const members = new Members({ ...file, mostExpansion: Infinity }, list, this.recognising);
    const place = { holder: this.file, start: 0, depth: 0 };
    return this.openStream(members.list[0] as Member, members, place, exactly);
  }

  private get recognising(): { layout?: string } {
    return { layout: this.planner.layoutOf(this.file) };
  }

  private async explore(opened: Opened, place: Place): Promise<Contents> {
    const { probe, examined } = opened;
    const outer = { recognition: examined.recognition, bytes: probe.size };
    if (!examined.members) return joinContents(outer, [], 0);
    if (place.depth >= MAX_DEPTH) return { ...joinContents(outer, [], 0), refusal: TOO_DEEP };
    const list: Member[] = [];
    for (const member of listMembers(examined, probe.size)) {
      list.push(member);
      await this.job.advance();
    }
    const members = new Members(opened, list, this.recognising);
    const judged = mapInOrder(
      inBatches(list, ({ length }) => length),
      this.width,
      (batch) => allEnded(batch.map((member) => this.judge(member, members, place))),
    );
    const found: FoundContents[] = [];
    let [recipeBytes, refusal]: [number, Refusal?] = [0];
    for await (const verdicts of judged) {
      for (const verdict of verdicts) {
        const fits = 'member' in verdict && recipeBytes + verdict.recipeBytes <= MAX_RECIPE_BYTES;
        if (fits) {
          found.push(verdict);
          recipeBytes += verdict.recipeBytes;
        }
        const isDropped = 'member' in verdict && !fits;
        refusal = graver(refusal, isDropped ? TOO_MANY_CORRECTIONS : verdict.refusal);
      }
      await this.job.advance();
    }
    const contents = joinContents(outer, found, list.length);
    return { ...contents, refusal: graver(refusal, contents.refusal) };
  }

  private async judge(member: Member, members: Members, place: Place): Promise<Verdict> {
    if (!member.stream) {
      const inside = { ...place, start: place.start + member.offset, depth: place.depth + 1 };
      return { ...(await this.explore(members.open(member), inside)), member };
    }
    const isWanted = keepingOf(wrapperNamed(member.stream), this.job.options) !== 'store';
    if (!isWanted || member.length < LEAST_STREAM_BYTES) return {};
    const opened = await this.openStream(member, members, place, true);
    return 'refusal' in opened ? { refusal: opened } : { ...asContents(opened), member };
  }

  private async openStream(
    member: Member,
    members: Members,
    { holder, start, depth }: Place,
    exactly: boolean,
  ): Promise<OpenStream | Refusal> {
    const { job } = this;
    const wrapper = wrapperNamed(member.stream ?? '');
    const stream = new Stream(wrapper, holder, start + member.offset, member.length);
    // Even a short stream may hold megabytes.
    job.pool.start();
    const task = { stream: stream.address(), mostBytes: members.mostBytesOf(member) };
    const scanned = await job.batcher.run(scanWrappedTask, task, member.length);
    if ('refusal' in scanned) return scanned;
    const { checkpoints, ...scan } = scanned;
    if (!exactly && scan.hasTail) return DATA_FOLLOWS;

    const content: ByteSource = new ContentSource(
      wrapper,
      members.rangeOf(member),
      scan.contentBytes,
    ).knowing(checkpoints);
    const contents = await this.explore(members.open(member, content), {
      holder: stream.asHolder(scanned),
      start: 0,
      depth: depth + 1,
    });
    if (!exactly) {
      await job.advance(member.length);
      return { stream, scan, contents, saving: 0 };
    }
    const plain: Recognition = { ...contents.recognition, regions: contents.plainRegions };
    const own = await expectedSaving(
      stream,
      this.planner.cuttable(this.file, plain, scan.contentBytes, members.shareOf(member)),
      job,
    );
    if (typeof own !== 'number') return own;
    const saving = own + contents.saving;
    if (saving <= 0) return NO_GAIN;
    const spans = await describe(stream, scanned, saving, job);
    if ('refusal' in spans) return spans;
    return {
      stream,
      scan,
      spans,
      contents,
      saving: saving - sum(spans, ({ costBytes }) => costBytes),
    };
  }
}
