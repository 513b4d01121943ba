// What is inside wrapped files and containers, as far as a few reads can tell.
import { recogniseInside, type Survey } from '../../formats/members/inside.js';
import type { Members, Opened } from '../../formats/members/members.js';
import type { Member } from '../../formats/reading.js';
import { examine } from '../../formats/recognise.js';
import {
  inPlaceOf,
  rangeOf,
  sourceOf,
  type ByteSource,
  type Probe,
} from '../../layout/byte-source.js';
import { MOST_EXPANSION } from '../../layout/chunk-regions.js';
import { ContentSource, asContentOf, readContent } from '../../wrappers/content-source.js';
import type { Expansion } from '../../wrappers/expanded-source.js';
import { wrapperNamed, wrapperOfFormat } from '../../wrappers/registry.js';
import { FILE_START, type Checkpoint, type Wrapper } from '../../wrappers/wrapper.js';
import type { PlannedFile } from '../plan/planned-file.js';
import type { Planner } from '../plan/planner.js';
import { DiskInput, firstBytes, readerOf, type Input } from '../scan/input.js';
import { ContentInput, ExpandedInput } from './content-input.js';
import { LEAST_STREAM_BYTES } from './explorer.js';
import { Stream } from './stream.js';

/** The share by which compressing can make its content longer. */
const MOST_GROWTH = 0.01;
/** How many times better a whole file may compress than its start does. */
const MOST_MISJUDGED = 4;
/** A file up to this size whose trailer cannot be believed is read to its end. */
const READ_THROUGH_BYTES = 8 * 1024 * 1024;
/** No preview reads deeper into a stream than this. */
const PREVIEW_BYTES = 64 * 1024 * 1024;
/** A glance at a container goes no further than this. */
const GLANCE = { reachBytes: 4 * 1024 * 1024, mostMembers: 3 };

/** The plan of one stream as it is: a wrapped file, or a member of a container as if it were one. */
export interface WrappedPlan extends PlannedFile {
  stream: Stream;
  statedBytes?: number;
  open(content: ByteSource): Opened;
}

function opened(probe: Probe, layout?: string): Opened {
  return { probe, examined: examine(probe, { layout }) };
}

/** The plan with its stream, if it is that of a wrapped file on disk. */
export function asWrapped(plan: PlannedFile, planner: Planner): WrappedPlan | undefined {
  const [wrapper, { input }] = [wrapperOfFormat(plan.format), plan];
  if (!wrapper || !(input instanceof DiskInput)) return undefined;
  const open = (content: ByteSource): Opened => {
    const file = input.probe();
    return {
      ...opened(asContentOf(wrapper, file, content), planner.layoutOf(input)),
      mostExpansion: (MOST_EXPANSION * file.size) / content.size,
    };
  };
  return { ...plan, stream: new Stream(wrapper, input, 0, input.size), open };
}

/** How far a stream has been read once it has given `contentBytes`, or all that it can. */
function readUntil(wrapper: Wrapper, file: ByteSource, contentBytes: number): Checkpoint {
  let reached = FILE_START;
  try {
    for (const { next } of readContent(wrapper, file)) {
      reached = next;
      if (reached.contentOffset >= contentBytes || reached.inTail) break;
    }
  } catch (error) {
    if (reached === FILE_START) throw error;
  }
  return reached;
}

/** The size of the content, as far as a few reads can tell. It throws if they show the stream broken. */
function likelyContentBytes(wrapper: Wrapper, file: ByteSource): number {
  const { fileOffset, contentOffset, inTail } = readUntil(wrapper, file, 1);
  if (fileOffset === file.size || inTail) return contentOffset;
  const extrapolated = Math.ceil((contentOffset * file.size) / fileOffset);
  const { bytes: stated, isSure } = wrapper.statedSize(file, extrapolated);
  if (isSure) return Math.max(contentOffset, stated);
  const least = Math.max(contentOffset, file.size * (1 - MOST_GROWTH));
  if (stated >= least && stated <= extrapolated * MOST_MISJUDGED) return stated;
  return file.size <= READ_THROUGH_BYTES ? new ContentSource(wrapper, file).size : extrapolated;
}

/** To read deep in a stream, all before is unwrapped. Beyond `depth`, this one reads as cut off. */
function shallow({ size, read }: ByteSource, depth: number): ByteSource {
  return {
    size,
    read: (offset, length) => (offset < depth ? read(offset, length) : new Uint8Array()),
  };
}

function likelyContent(member: Member, members: Members): ByteSource {
  const [wrapper, bytes] = [wrapperNamed(member.stream ?? ''), members.rangeOf(member)];
  const size = member.contentBytes ?? likelyContentBytes(wrapper, bytes);
  return shallow(
    new ContentSource(wrapper, bytes, size, members.mostBytesOf(member)),
    PREVIEW_BYTES,
  );
}

/** How a stream's content would be planned. Undefined if it is broken, which packing then says. */
export function previewContent(
  plan: WrappedPlan,
  planner: Planner,
  survey: Survey,
  size = plan.statedBytes,
): PlannedFile | undefined {
  const { input, stream } = plan;
  try {
    size ??= likelyContentBytes(stream.wrapper, input.probe());
    const content = new ContentInput(input, stream.wrapper, size);
    const depth = Math.max(PREVIEW_BYTES, survey.reachBytes ?? 0);
    const { recognition } = recogniseInside(plan.open(shallow(content.probe(), depth)), survey, 1);
    return planner.planAs(content, recognition, input.size);
  } catch {
    return undefined;
  }
}

/** What a wrapped file or a container holds, by its largest members. Its regions are of no use. */
export function glanceInside(plan: PlannedFile, planner: Planner): PlannedFile | undefined {
  const survey = { ...GLANCE, layout: planner.layoutOf(plan.input), open: likelyContent };
  const wrapped = asWrapped(plan, planner);
  if (wrapped) return previewContent(wrapped, planner, survey);
  try {
    const { recognition } = recogniseInside(opened(plan.input.probe(), survey.layout), {
      ...survey,
      reachBytes: undefined,
    });
    return planner.planAs(plan.input, { ...recognition, regions: [] });
  } catch {
    return undefined;
  }
}

function rangeInput(file: Input, offset: number, size: number): Input {
  const probe = (): Probe => inPlaceOf(file.probe(), rangeOf(file.probe(), offset, size));
  return {
    attributes: file.attributes,
    size,
    probe,
    open: () => readerOf(probe()),
    changed: () => false,
  };
}

/** For a trial: a container's streams as files of their own, and the rest of it as one more. */
export function takenApart(
  plan: PlannedFile,
  planner: Planner,
  isWanted: (wrapper: Wrapper) => boolean,
): { rest: PlannedFile; streams: WrappedPlan[] } {
  const { input } = plan;
  if (!(input instanceof DiskInput)) return { rest: plan, streams: [] };
  const streams: WrappedPlan[] = [];
  const open: Survey['open'] = (member, members, start) => {
    const wrapper = wrapperNamed(member.stream ?? '');
    if (!isWanted(wrapper) || member.length < LEAST_STREAM_BYTES) return undefined;
    streams.push({
      ...{ ...plan, input: rangeInput(input, start, member.length), regions: [] },
      stream: new Stream(wrapper, input, start, member.length),
      statedBytes: member.contentBytes,
      open: (content) => members.open(member, content),
    });
    return sourceOf(new Uint8Array());
  };
  try {
    const layout = planner.layoutOf(input);
    const { recognition, bytes } = recogniseInside(opened(input.probe(), layout), { layout, open });
    let removed = 0;
    const cuts = streams.map(({ stream: { wrapper, offset, length } }): Expansion => ({
      ...{ wrapper: wrapper.name, offset, length, contentBytes: 0, inner: [], expandedBytes: 0 },
      expandedOffset: offset - (removed += length) + length,
    }));
    const rest = cuts.length > 0 ? new ExpandedInput(input, cuts, bytes) : input;
    return { rest: planner.planAs(rest, recognition, input.size), streams };
  } catch {
    return { rest: plan, streams: [] };
  }
}

/** The start of a plan, for a trial. The size of a stream's content may have been a guess. */
export function readablePart(plan: PlannedFile, most = Infinity): PlannedFile {
  const { input } = plan;
  let size = Math.min(input.size, most);
  try {
    if (input instanceof ContentInput)
      size = Math.min(size, readUntil(input.wrapper, input.file.probe(), size).contentOffset);
  } catch {
    // The trial leaves out a file that it cannot read.
  }
  return { ...plan, input: firstBytes(input, size) };
}
