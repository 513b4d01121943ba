// Goes through a file's members, and opens each stream among them that is worth rebuilding.
import { sum } from '../../base/collections.js';
import { joinMembers, type Expanded, type FoundMember } from '../../formats/members/join.js';
import { MAX_DEPTH, Members, listMembers, type Opened } from '../../formats/members/members.js';
import type { Member } from '../../formats/reading.js';
import type { Recognition } from '../../formats/recognition.js';
import { shifted } from '../../layout/blocks.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { MOST_EXPANSION } from '../../layout/chunk-regions.js';
import type { Region } from '../../layout/shape.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { ContentSource } from '../../wrappers/content-source.js';
import { MAX_RECIPE_BYTES } from '../../wrappers/recipe.js';
import { keepingOf, wrapperNamed } from '../../wrappers/registry.js';
import type { Job } from '../job.js';
import type { Planner } from '../plan/planner.js';
import type { DiskInput } from '../scan/input.js';
import { describe, expectedSaving } from './examine.js';
import { DATA_FOLLOWS, NO_GAIN, TOO_MANY_CORRECTIONS, type Refusal } from './refusal.js';
import { Stream, type Holder } from './stream.js';
import { scanWrappedTask, type SpanRecipe, type WrappedScan } from './tasks.js';

/** A shorter stream cannot pay for its recipe and its tasks. */
export const LEAST_STREAM_BYTES = 2048;
/** The segment before a stream's own, at most. */
const GAP_RECIPE_BYTES = 32;

/** What a file or a stream holds. Its recognition is that of its bytes with its streams expanded. */
export interface Contents extends Expanded {
  streams: OpenStream[];
  /** Its regions where no stream is expanded. */
  plainRegions: Region[];
  /** What opening its streams is expected to save, after their recipes. */
  saving: number;
  recipeBytes: number;
  /** Why a stream stays as it is: the first alarming cause, or else the first. */
  refusal?: Refusal;
}

export interface OpenStream {
  stream: Stream;
  scan: Omit<WrappedScan, 'checkpoints'>;
  /** Without these, only its content is kept. */
  spans?: SpanRecipe[];
  contents: Contents;
  saving: number;
}

/** Where some bytes lie, and how far they may be unwrapped. */
interface Place {
  holder: DiskInput | Holder;
  start: number;
  depth: number;
  /** A stream here may hold this many times its length. */
  mostExpansion: number;
}

type Verdict = { contents: Contents } | { opened: OpenStream } | { refused?: Refusal };

function recipeBytesOf({ spans = [], contents }: OpenStream): number {
  return GAP_RECIPE_BYTES + sum(spans, ({ recipe }) => recipe.length) + contents.recipeBytes;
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
    return this.explore(opened, {
      holder: this.file,
      start: 0,
      depth: 0,
      mostExpansion: MOST_EXPANSION,
    });
  }

  /** For a file that is one stream. That may hold as much as its format allows. */
  openFile({ probe, examined }: Opened, exactly: boolean): Promise<OpenStream | Refusal> {
    const members = new Members(probe, [...listMembers(examined, probe.size)], this.recognising);
    const place = { holder: this.file, start: 0, depth: 0, mostExpansion: Infinity };
    return this.openStream(members.list[0] as Member, members, place, exactly);
  }

  private get recognising(): { layout?: string } {
    return { layout: this.planner.layoutOf(this.file) };
  }

  private async explore({ probe, examined }: Opened, place: Place): Promise<Contents> {
    const { recognition } = examined;
    const list: Member[] = [];
    for (const member of place.depth < MAX_DEPTH ? listMembers(examined, probe.size) : []) {
      list.push(member);
      await this.job.advance();
    }
    const members = new Members(probe, list, this.recognising);
    const found: FoundMember[] = [];
    const all: Omit<Contents, keyof Expanded> = {
      streams: [],
      plainRegions: [],
      saving: 0,
      recipeBytes: 0,
    };
    const plain: Region[][] = [recognition.regions];
    const verdicts = mapInOrder(list, this.width, async (member) => ({
      member,
      verdict: await this.judge(member, members, place),
    }));
    for await (const { member, verdict } of list.length > 0 ? verdicts : []) {
      const inner =
        'opened' in verdict
          ? this.asContents(verdict.opened)
          : 'contents' in verdict && verdict.contents;
      if (!inner || all.recipeBytes + inner.recipeBytes > MAX_RECIPE_BYTES) {
        all.refusal = graver(
          all.refusal,
          'refused' in verdict ? verdict.refused : TOO_MANY_CORRECTIONS,
        );
        continue;
      }
      found.push({ member, recognition: inner.recognition, bytes: inner.bytes });
      for (const stream of inner.streams) all.streams.push(stream);
      plain.push(shifted(inner.plainRegions, member.offset));
      all.saving += inner.saving;
      all.recipeBytes += inner.recipeBytes;
      all.refusal = graver(all.refusal, inner.refusal);
      await this.job.advance();
    }
    const expanded = joinMembers({ recognition, bytes: probe.size }, found, list.length);
    const plainRegions = all.streams.length > 0 ? plain.flat() : expanded.recognition.regions;
    return { ...all, ...expanded, plainRegions };
  }

  /** A stream, as a member that holds nothing else. */
  private asContents(opened: OpenStream): Contents {
    const { contents, saving } = opened;
    return {
      ...contents,
      streams: [opened],
      plainRegions: [],
      saving,
      recipeBytes: recipeBytesOf(opened),
    };
  }

  private async judge(member: Member, members: Members, place: Place): Promise<Verdict> {
    if (!member.stream) {
      const inside = { ...place, start: place.start + member.offset, depth: place.depth + 1 };
      return { contents: await this.explore(members.open(member), inside) };
    }
    const isWanted = keepingOf(wrapperNamed(member.stream), this.job.options) !== 'store';
    if (!isWanted || member.length < LEAST_STREAM_BYTES) return { refused: undefined };
    const opened = await this.openStream(member, members, place, true);
    return 'refusal' in opened ? { refused: opened } : { opened };
  }

  private async openStream(
    member: Member,
    members: Members,
    { holder, start, depth, mostExpansion }: Place,
    exactly: boolean,
  ): Promise<OpenStream | Refusal> {
    const { job } = this;
    const wrapper = wrapperNamed(member.stream ?? '');
    const stream = new Stream(wrapper, holder, start + member.offset, member.length);
    // Even a short stream may hold megabytes.
    job.pool.start();
    const task = { stream: stream.address(), mostBytes: mostExpansion * member.length };
    const scanned = await job.pool.run(scanWrappedTask, task);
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
      mostExpansion: (Math.min(mostExpansion, MOST_EXPANSION) * member.length) / scan.contentBytes,
    });
    if (!exactly) {
      await job.advance(member.length);
      return { stream, scan, contents, saving: 0 };
    }
    const plain: Recognition = { ...contents.recognition, regions: contents.plainRegions };
    const own = await expectedSaving(
      stream,
      this.planner.cuttable(this.file, plain, scan.contentBytes),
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
