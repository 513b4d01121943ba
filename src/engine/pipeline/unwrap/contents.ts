// What was found in a file or a stream, and how that of its members adds up.
import { sum } from '../../base/collections.js';
import { joinMembers, type Expanded, type FoundMember } from '../../formats/members/join.js';
import { shifted } from '../../layout/blocks.js';
import type { Region } from '../../layout/shape.js';
import type { Refusal } from './refusal.js';
import type { Stream } from './stream.js';
import type { SpanRecipe, WrappedScan } from './tasks.js';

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

export type FoundContents = Contents & FoundMember;

function recipeBytesOf({ spans = [], contents }: OpenStream): number {
  return GAP_RECIPE_BYTES + sum(spans, ({ recipe }) => recipe.length) + contents.recipeBytes;
}

/** A stream, as a member that holds nothing else. */
export function asContents(opened: OpenStream): Contents {
  const { contents, saving } = opened;
  const recipeBytes = recipeBytesOf(opened);
  return { ...contents, streams: [opened], plainRegions: [], saving, recipeBytes };
}

/** `found` are some of a container's `count` members, in its order. */
export function joinContents(outer: Expanded, found: FoundContents[], count: number): Contents {
  const expanded = joinMembers(outer, found, count);
  const streams = found.flatMap((one) => one.streams);
  const plainRegions = (): Region[] => [
    ...outer.recognition.regions,
    ...found.flatMap((one) => shifted(one.plainRegions, one.member.offset)),
  ];
  return {
    ...expanded,
    streams,
    plainRegions: streams.length > 0 ? plainRegions() : expanded.recognition.regions,
    saving: sum(found, ({ saving }) => saving),
    recipeBytes: sum(found, ({ recipeBytes }) => recipeBytes),
  };
}
